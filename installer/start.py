"""Sets Leafbook up inside this checkout, and runs it.

python installer/start.py [ARGS]            leafbook ARGS; without any, the window
python installer/start.py test              every check
python installer/start.py benchmark [ARGS]  the benchmarks, against other libraries
python installer/start.py package           this system's installer, in dist/
"""

import sys

# An old Python must get as far as this message, so everything else is in the launcher package.
if sys.version_info < (3, 14):  # noqa: UP036
    sys.exit("Leafbook needs Python 3.14 or newer, but this is Python " + sys.version.split()[0] + ".")

from launcher.commands import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
