"""The entries of one scene."""

from ledger.application.queries.reader import CampaignReader
from ledger.domain.text import casefolded
from ledger.errors import Refused
from projections.scenes import SceneIndex


def scene_entries(reader: CampaignReader, scene: int | str) -> tuple[int, int]:
    """The first and the last. A scene is named by its title, its number, `now` or `last`."""
    story = reader.repository.story(reader.head)
    begun = [(1, ""), *reader.repository.project(SceneIndex, reader.head).begun_in(story)]
    starts = [*(story.positions.place(entry) for entry, _ in begun), reader.head.entry + 1]
    names = {str(index + 1): index for index in range(len(begun))}
    names |= {"now": len(begun) - 1, "last": max(0, len(begun) - 2)}
    names |= {casefolded(title): index for index, (_, title) in enumerate(begun) if title}
    if (index := names.get(casefolded(str(scene)))) is None:
        raise Refused(
            f"There is no scene {str(scene)[:80]!r}.",
            f"Give a scene's title, its number from 1 to {len(begun)}, now or last.",
        )
    return starts[index], max(starts[index], starts[index + 1] - 1)
