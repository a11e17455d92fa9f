"""This module finds the folder of a snapshot in which a bot's project lies."""

from pathlib import Path

from arena.bots.languages import PROJECT_FILES
from arena.bots.recognition.entry_file import entry_files
from arena.bots.recognition.files import BotFiles


def project_folder(snapshot: Path) -> Path:
    """Return the first folder with a project's file on the way down to the program, or the top."""
    files = BotFiles(snapshot)
    folders = [file.parent for file in files.own if file.name.lower() in PROJECT_FILES]
    if not folders or not folders[0].parts:
        return Path()
    entries = entry_files(files)
    holding = (each for each in folders if all(file.is_relative_to(each) for file in entries))
    return next(holding, Path())
