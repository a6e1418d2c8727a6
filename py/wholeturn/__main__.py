"""`python -m wholeturn`."""

import sys

from wholeturn._cli import main

if __name__ == "__main__":
    sys.exit(main())
