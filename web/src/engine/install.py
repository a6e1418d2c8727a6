"""Run once in each new interpreter, by boot.ts."""

import gc
import site
import sys
import zipimport

# Importing, and reading a long history, make many objects and next to no cycles. Collecting often only costs.
gc.set_threshold(500_000)


async def install(wheel, bytecode=None):
    import zipfile  # Not before add_library() has been called.

    import micropip

    await micropip.install(f"emfs:{wheel}", deps=False)
    if bytecode:
        with zipfile.ZipFile(bytecode) as archive:
            archive.extractall(site.getsitepackages()[0])


def add_library(path):
    """Import from a further zip. sys.path would not do: a package, such as encodings, may span several."""

    class Finder:
        @staticmethod
        def find_spec(name, *_):
            return zipimport.zipimporter("/".join([path, *name.split(".")[:-1]])).find_spec(name)

    sys.meta_path.append(Finder)
