"""What the launcher runs, as a file and with no site-packages, for `gemdocs hook [NAME]`."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))

    from gemdocs_hooks.hook.run import main

    main(*sys.argv[1:2])
