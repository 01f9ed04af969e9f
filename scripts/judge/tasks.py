"""The tasks that the labels belong to: the training tasks, and more made from the same data."""

from geocap import Document, Task, read_tasks
from geocap.corpora.dumps import page_url


def labelled_tasks(data, articles, ids):
    """ "article:Title" is one Wikipedia article. "guide:Name" is every guidebook paragraph in the training tasks that
    has the name, as a place without an article would have."""
    tasks = list(read_tasks(data / "summaries/train.jsonl.gz"))
    guides = list(dict.fromkeys(d for task in tasks for d in task.documents if d.wiki != "wikipedia"))
    texts = {article["title"]: article["text"] for article in articles}
    for task_id in ids:
        source, _, name = task_id.partition(":")
        if source == "article":
            document = Document(texts[name], page_url("https://en.wikipedia.org", name))
            tasks.append(Task(name, (document,), id=task_id))
        elif source == "guide":
            tasks.append(Task(name, tuple(paragraphs_naming(name, guides)), id=task_id))
    return tasks


def paragraphs_naming(name, documents):
    for document in documents:
        if paragraphs := [paragraph for paragraph in document.text.splitlines() if name in paragraph]:
            yield Document("\n".join(paragraphs), document.source)
