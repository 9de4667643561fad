from gamenet.course._kernel import execute
from gamenet.course._lessons import exercises, read, solved
from tests.lessons.shipped import each_lesson, shown


@each_lesson
def test_the_printed_solutions_run_and_pass_every_check(path):
    notebook = execute(solved(read(path)))
    replies = {each.name: shown(each.answer, "text/plain")[-1] for each in exercises(notebook)}
    assert replies
    assert {name: reply for name, reply in replies.items() if not reply.startswith("✓")} == {}
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
