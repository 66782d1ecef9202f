#!/usr/bin/env python3
"""What SessionStart leaves running: set-up if it is needed, then a refresh."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from gemdocs_hooks.setup.background import main

main(*sys.argv[1:])
