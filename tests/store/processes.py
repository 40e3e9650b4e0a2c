"""Real processes, forked so that none pays for the imports again."""

import multiprocessing
from contextlib import contextmanager

_FORK = multiprocessing.get_context("fork")


@contextmanager
def child(work, *arguments):
    """Runs `work(tell, *arguments)`. Gives the process, and an iterator over all that it tells."""
    ours, theirs = _FORK.Pipe(duplex=False)
    process = _FORK.Process(target=work, args=(theirs.send, *arguments))
    process.start()
    theirs.close()
    try:
        yield process, _heard(ours)
    finally:
        process.kill()
        process.join()
        ours.close()


def _heard(pipe):
    while True:
        assert pipe.poll(120), "the child process hangs"
        try:
            yield pipe.recv()
        except EOFError:
            return


def results(work, *arguments):
    """All that a child tells, once it has ended well."""
    with child(work, *arguments) as (process, told):
        everything = list(told)
        process.join()
        assert process.exitcode == 0
    return everything
