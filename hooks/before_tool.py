#!/usr/bin/env python3
"""Offers the docs for a tool call, to a host that accepts them before the call."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from gemdocs_hooks.hook.run import main

main("gemdocs-tools", "BeforeTool")
