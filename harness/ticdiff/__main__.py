"""`python -m ticdiff`."""

from ticdiff.cli import main

if __name__ == "__main__":
    main()
