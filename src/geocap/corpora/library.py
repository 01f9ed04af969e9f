"""The local library: Wikipedia and Wikivoyage dumps, searchable by title, alias and text."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from geocap.corpora.dumps import Article, in_shards, read_dump
from geocap.corpora.names import WrittenName, split_qualifier
from geocap.support.executor import Workers
from geocap.support.files import PathLike
from geocap.support.omissions import Omissions
from geocap.support.progress import progress
from geocap.support.settings import home_folder
from geocap.support.stores import Store, StoreFolder, origin_of, source_name
from geocap.support.strings import one_line
from geocap.text.normalization import name_key, name_words

FORMAT_VERSION = 1

_MOST_NAMESAKES = 300
_SCHEMA = """
    CREATE TABLE articles(id INTEGER PRIMARY KEY, title, url, lat, lon, wikidata, text);
    CREATE TABLE names(key, name, title);
    CREATE VIRTUAL TABLE texts USING fts5(text, content='', tokenize='unicode61 remove_diacritics 2');
"""
_INDEXES = """
    CREATE INDEX by_title ON articles(title);
    CREATE INDEX by_key ON names(key);
    CREATE VIRTUAL TABLE name_search USING fts5(key, content=names, detail=none);
    INSERT INTO name_search(name_search) VALUES ('rebuild');
"""
_ARTICLE_COLUMNS = "title, url, lat, lon, wikidata, text"


@dataclass(frozen=True)
class CorpusInfo:
    name: str
    articles: int
    origin: str


class Library:
    def __init__(self, home: PathLike | None = None) -> None:
        self._folder = StoreFolder(home_folder(home) / "library", FORMAT_VERSION, "corpora")

    def add(self, dump: PathLike, *, name: str | None = None, workers: Workers | None = None) -> CorpusInfo:
        """Index a dump. It replaces the same file's earlier import, or whatever has `name` if that is given.

        On failure the library is unchanged.
        """
        path, omissions = Path(dump), Omissions(dump)
        about: dict[str, Any] = {"name": name or source_name(path), "articles": 0, "origin": origin_of(path)}
        articles = in_shards(progress(read_dump(path, omissions), f"Indexing {about['name']}", "articles"))
        with self._folder.writing(about, is_named=bool(name)) as database:
            database.executescript(_SCHEMA)
            for rows, names, left_out in (workers or Workers()).map(_prepare, articles):
                _insert(database, about["articles"], rows, names)
                about["articles"] += len(rows)
                for title in left_out:
                    omissions.add("page", "with no text, or only a list of meanings", title)
            if not about["articles"]:
                raise omissions.nothing_left("articles with a title and a text")
            database.executescript(_INDEXES)
        omissions.report()
        return CorpusInfo(**about)

    def remove(self, name: str) -> None:
        self._folder.remove(name)

    def corpora(self) -> list[CorpusInfo]:
        return [_info(store) for store in self._stores]

    def named(self, name: str) -> list[Article]:
        """Articles whose title or alias, without its qualifier, is `name`; failing that, a close spelling."""
        core = split_qualifier(name)[0]
        found = [article for store in self._stores for article in _by_keys(store, [name_key(core)])]
        return found or [article for store in self._stores for article in _by_keys(store, _close_keys(store, core))]

    def mentioning(self, name: str, limit: int = 5) -> list[Article]:
        """The articles in which the name counts for most."""
        phrase = '"' + one_line(name).replace('"', " ") + '"'
        sql = f"""SELECT {_ARTICLE_COLUMNS} FROM articles JOIN
            (SELECT rowid, rank FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT ?) AS hits ON id = hits.rowid
            ORDER BY rank"""
        return [_article(store, row) for store in self._stores for row in store.query(sql, phrase, limit)]

    @property
    def _stores(self) -> list[Store]:
        return self._folder.stores()


def _info(store: Store) -> CorpusInfo:
    with store.reading():
        return CorpusInfo(**store.about)


def _prepare(articles: list[Article]) -> tuple[list[tuple[Any, ...]], list[tuple[str, str, str]], list[str]]:
    """The rows of the articles and of their names, and the titles that were left out."""
    rows: list[tuple[Any, ...]] = []
    names, left_out = [], []
    for article in map(Article.plain, articles):
        title = one_line(article.title)
        target = one_line(article.redirect or "").partition("#")[0] or title
        names += [
            (name_key(split_qualifier(name)[0]), name, target) for name in (title, *map(one_line, article.aliases))
        ]
        if article.text.strip() and not article.lists_meanings:
            text = article.text.encode(errors="replace")
            details = article.url and one_line(article.url), article.lat, article.lon, article.wikidata
            rows.append((title, *details, zlib.compress(text, 3), text.decode()))
        elif article.redirect is None:
            left_out.append(title)
    return rows, names, left_out


def _insert(database: sqlite3.Connection, first_id: int, rows: list[Any], names: list[Any]) -> None:
    numbered = list(enumerate(rows, first_id + 1))
    database.executemany("INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?, ?)", ((i, *row[:-1]) for i, row in numbered))
    database.executemany("INSERT INTO texts(rowid, text) VALUES (?, ?)", ((i, row[-1]) for i, row in numbered))
    database.executemany("INSERT INTO names VALUES (?, ?, ?)", names)


def _by_keys(store: Store, keys: list[str]) -> Iterator[Article]:
    sql = f"""SELECT articles.{_ARTICLE_COLUMNS}, json_group_array(name) FROM names JOIN articles USING (title)
        WHERE key IN (SELECT value FROM json_each(?)) GROUP BY id LIMIT ?"""
    for *row, names in store.query(sql, json.dumps(keys), _MOST_NAMESAKES):
        with store.reading():
            aliases = tuple(one_line(name) for name in json.loads(names) if name != row[0])
        yield _article(store, row, aliases)


def _close_keys(store: Store, name: str) -> list[str]:
    """Any one word may be misspelt, so look for the others together with its first letters."""
    words, written = name_words(name), WrittenName(name)
    queries = (" ".join(f'"{w[:2]}"*' if w is word else f'"{w}"' for w in words) for word in words[:8] if words[1:])
    sql = "SELECT key FROM name_search WHERE name_search MATCH ? LIMIT 2000"
    with store.reading():
        return sorted({key for query in queries for (key,) in store.query(sql, query) if written.is_whole(key)})


def _article(store: Store, row: Any, aliases: tuple[str, ...] = ()) -> Article:
    title, url, lat, lon, wikidata, packed = row
    with store.reading():
        text = zlib.decompress(packed).decode()
        title, url = one_line(title), one_line(url or f"{store.name}: {title}")
        lat, lon = (None, None) if lat is None else (float(lat), float(lon))
    return Article(title, text, url, aliases, lat=lat, lon=lon, wikidata=wikidata)
