"""The process of the `tagsmith` command."""

import atexit
import gc


def run() -> None:
    # Collecting cycles among the modules' objects would add a seventh to the time of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from tagsmith.cli import main

    main(prog_name="tagsmith")


if __name__ == "__main__":
    run()
