#!/usr/bin/env python3
"""What the launcher runs for `gemdocs hook [NAME]`."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from gemdocs_hooks.hook.run import main

main(*sys.argv[1:2])
