"""Outside programs that some tests need. CI requires them, and elsewhere their tests are skipped."""

import os
import shutil

import pytest


def lacking(reason):
    (pytest.fail if os.environ.get("WYE_TEST_REQUIRE_TOOLS") else pytest.skip)(reason)


def need(name):
    """The program's path. Debian keeps servers in a folder that only root's PATH has."""
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or lacking(f"{name} is not installed")
