"""The cases of a campaign's corpus, ready to be played."""

from collections.abc import Iterator
from pathlib import Path

from ticdiff.campaign.fuzz_corpus import CORPUS, read_corpus
from ticdiff.case import Case
from ticdiff.loading.wad_refs import WadCache


def corpus_cases(out: Path) -> Iterator[Case]:
    wad_cache = WadCache()
    for path in sorted((out / CORPUS).glob("*/*.zip")):
        for case in read_corpus(path):
            yield case.packed.unpack(wad_cache)
