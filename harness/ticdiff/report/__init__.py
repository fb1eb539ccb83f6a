"""Self-contained HTML pages: one per finding, and an index per run."""

from ticdiff.report.finding import finding_page
from ticdiff.report.index import index_page
from ticdiff.report.summary import IndexEntry, Summary

__all__ = ["IndexEntry", "Summary", "finding_page", "index_page"]
