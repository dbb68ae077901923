"""Run with the codes of any languages to begin. Each gets a folder, with Hungarian's to go by."""

import shutil
import sys

from expacity_engine.languages import FOLDER
from expacity_engine.rulebook import rules_page

from . import catalogues, messages


def begin(code):
    folder = FOLDER / code
    if not folder.exists():
        catalogues.Locale.parse(code)
        folder.mkdir()
        shutil.copy(FOLDER / "hu" / catalogues.WORDS, folder)
        (folder / catalogues.RULES).write_text(rules_page(), encoding="utf-8")


def main(new_codes):
    for code in new_codes:
        begin(code)
    template, status = messages.extract(), 0
    for folder in catalogues.folders():
        catalogue = catalogues.updated(folder, template)
        for name, content in catalogues.files(folder, catalogue).items():
            (folder / name).write_bytes(content)
        faults = list(catalogues.faults(catalogue))
        print(
            *(f"{folder.name}: {fault}" for fault in faults[:20]), sep="\n", end="\n" * bool(faults)
        )
        print(f"{folder.name}: {len(catalogue)} messages, {len(faults)} to mend")
        status |= bool(faults) and folder.name not in new_codes
    return status


sys.exit(main(sys.argv[1:]))
