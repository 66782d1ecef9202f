"""What a hook leaves running, as a file: set-up if it is needed, then a refresh."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))

    from gemdocs_hooks.setup.background import main

    main(*sys.argv[1:])
