"""Fail if pytest's JUnit report holds a skipped test.

The published nets are not in the repository, so their tests may skip where there are none.
"""

import os
import sys
from xml.etree import ElementTree

NETS = "GAMENET_TEST_NETS"

problems = []
for test in ElementTree.parse(sys.argv[1]).iter("testcase"):
    for skip in test.iter("skipped"):
        reason = f"{skip.get('message')} {skip.text}"
        if NETS in os.environ or NETS not in reason:
            problems.append(f"Skipped: {test.get('classname')} {test.get('name')}: {reason}")
sys.exit("\n".join(problems) or 0)
