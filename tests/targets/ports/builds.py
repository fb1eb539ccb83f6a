"""Ports built from Debian's source packages, once for each cache."""

import shutil

import chocolate_source

from ticdiff.targets.ports.runners.cache import cached_folder


def built(name, file_name, *flags):
    """Without optimisation, which is the quickest."""

    def build(folder):
        source = chocolate_source.fetch(folder, name)
        program = chocolate_source.build(source, ["-O0", *flags], f"{name}-doom")
        shutil.copy(program, folder / file_name)
        shutil.rmtree(source)

    return cached_folder(f"tests-{name}-build", build) / file_name


def plain_chocolate():
    return built("chocolate", "chocolate doom")
