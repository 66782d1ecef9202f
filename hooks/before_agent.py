#!/usr/bin/env python3
"""Adds the docs that answer a prompt."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from gemdocs_hooks.hook.run import main

main("gemdocs-prompt", "BeforeAgent")
