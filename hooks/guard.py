#!/usr/bin/env python3
"""Denies, once, a write that would break Gemini CLI's configuration."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from gemdocs_hooks.hook.run import main

main("gemdocs-guard", "BeforeTool")
