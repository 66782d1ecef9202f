"""`python -m gemdocs_hooks`. Run as a file, it puts its own copy of gemdocs first on the path."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

    from gemdocs_hooks.cli.main import main

    main(prog_name="gemdocs")
