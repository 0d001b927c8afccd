"""Find best model's leaderboard and verdict, in the words that the window and the command line share."""

from leafbook_engine.analysis.comparison import fairest_part
from leafbook_engine.analysis.search.leaderboard import Choice, Found, Leaderboard
from leafbook_engine.analysis.search.trials import FOLDS
from leafbook_engine.core.number_style import figure, restyled
from leafbook_engine.core.wording import counted, in_a_phrase, rounded
from leafbook_engine.data.partition import Part, PartitionOptions
from leafbook_engine.evaluation.metrics import METRICS
from leafbook_engine.reports.summary import cautions

NUMERIC_COLUMNS = (2, 3, 4)
_FEW_ROWS = 50


def _error(found: Found, choice: Choice) -> str:
    scores = choice.analysis.scores
    error = scores[Part.TEST].metrics[found.board.measure] if Part.TEST in scores else choice.entry.error
    return METRICS[found.board.measure].text(error)


def search_headline(found: Found) -> str:
    analysis, metric = found.best.analysis, METRICS[found.board.measure]
    part = fairest_part(analysis)
    scores = analysis.scores[part]
    rows = counted(len(scores.rows), f"{part.title.lower()} row")
    text = (
        f"The best model for {analysis.model.target.name} is this {analysis.model.description}: "
        f"{in_a_phrase(metric.label)} {_error(found, found.best)}"
    )
    if part is Part.TRAINING:
        return f"{text} under cross-validation."
    return f"{text} on {rows}, against {metric.text(scores.baseline[found.board.measure])} for guessing."


def search_findings(found: Found) -> list[str]:
    """Sentences that follow the headline."""
    best, label = found.best.analysis, in_a_phrase(METRICS[found.board.measure].label)
    part, sentences = fairest_part(best), []
    if best.model.target.classes and part is not Part.TRAINING:
        scores = best.scores[part]
        right, by_guessing = (
            METRICS["accuracy"].text(each["accuracy"]) for each in (scores.metrics, scores.baseline)
        )
        sentences.append(f"It is right for {right} of those rows, and guessing for {by_guessing}.")
    if found.simplest is None:
        sentences.append("No simpler model that was tried on all the rows is within noise of it.")
    elif not found.simplest.analysis.importance.any():
        sentences.append(
            f"The simplest model within noise of it is this {found.simplest.analysis.model.description}, "
            "which only guesses: the rows are too few or too noisy to show that any model does better."
        )
    else:
        sentences.append(
            f"The simplest model within noise of it is this {found.simplest.analysis.model.description}, "
            f"with {'test ' * (part is Part.TEST)}{label} {_error(found, found.simplest)}."
        )
    if (rows := len(best.scores[part].rows)) < _FEW_ROWS:
        sentences.append(f"With only {counted(rows, f'{part.title.lower()} row')}, these figures are rough.")
    return sentences + (cautions(best) if part is Part.VALIDATION else [])


def search_status(board: Leaderboard) -> str:
    trying = f" Trying {board.trying.method.title} ({board.trying.settings})…" if board.trying else ""
    return f"{counted(board.trials, 'trial')} so far.{trying}"


def search_caption(board: Leaderboard) -> str:
    how = (
        f"{FOLDS}-fold cross-validation of the training rows"
        if board.is_cross_validated
        else "validation rows"
    )
    text = f"Models are ranked on {how}; lower is better. Test rows play no part in the choice."
    if any(each.rows < board.training_rows for each in board.entries):
        text += " Only the most promising go on from a sample to all the rows."
    return text


def leaderboard_text(board: Leaderboard, found: Found | None = None) -> list[list[str]]:
    """Lines of cells, the headings first. Only the chosen models are ever scored on test rows."""
    metric = METRICS[board.measure]
    label, judges = in_a_phrase(metric.label), "Cross-validated" if board.is_cross_validated else "Validation"
    chosen = {"Best": found.best, "Simplest within noise": found.simplest} if found else {}
    lines = [["Method", "Settings", "Rows", f"{judges} {label}", f"Test {label}", "Verdict"]]
    for entry in board.entries:
        test, verdict = "", "On a sample only" * (entry.rows < board.training_rows)
        for role, choice in chosen.items():
            if found and choice is not None and choice.entry == entry:
                test, verdict = _error(found, choice) * (Part.TEST in choice.analysis.scores), role
        settings = restyled(entry.candidate.settings) + " (cut short)" * entry.is_cut_short
        title = entry.candidate.method.title
        lines.append([title, settings, figure(entry.rows), metric.text(entry.error), test, verdict])
    for candidate, reason in board.refusals:
        lines.append([candidate.method.title, reason, "", "", "", "Could not be fitted"])
    return lines


def partition_note(used: PartitionOptions, own: PartitionOptions) -> str:
    """For a search that dealt the rows in other shares than the sheet's."""
    searched, kept = (
        "/".join(map(rounded, (each.training, each.validation, each.test))) for each in (used, own)
    )
    return (
        f"To have test rows, the search dealt the rows {searched}. The sheet keeps its own {kept}, "
        "so its other models are not compared with these."
    )
