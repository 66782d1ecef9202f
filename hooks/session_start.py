#!/usr/bin/env python3
"""Starts a refresh in the background when one is due."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from gemdocs_hooks.hook.run import main

main("gemdocs-refresh", "SessionStart")
