"""`advc lsp` against a real client. Run `cargo build`, then `pytest tests/editor`."""

import asyncio
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

ADVC = Path(__file__).parents[2] / "target" / "debug" / "advc"
pytestmark = pytest.mark.asyncio

ROOMS = """\
Hall
Hall
A bare hall.
-----
😀: Café/KEY
UP: Café
RUB KEY: HERE +SHINY

Café
The café
It smells of toast.
-----
DOWN: Hall
OUT: WIN/KEY/SHINY
"""
FILES = {"rooms.txt": ROOMS, "objects.txt": "KEY\na key\nHall\n", "synonyms.txt": "LATCH=KEY\n"}


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.version = client, folder, 0

    def uri(self, name="rooms.txt"):
        return (self.folder / name).as_uri()

    def document(self, name="rooms.txt"):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def at(self, line, character, name="rooms.txt"):
        return {"text_document": self.document(name), "position": lsp.Position(line, character)}

    def open(self, name, text):
        item = lsp.TextDocumentItem(self.uri(name), "advc", 0, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def type(self, text, name="rooms.txt"):
        self.version += 1
        document = lsp.VersionedTextDocumentIdentifier(uri=self.uri(name), version=self.version)
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    async def shows(self, codes, name="rooms.txt"):
        for _ in range(3000):
            shown = self.client.diagnostics.get(self.uri(name))
            if shown is not None and [found.code for found in shown] == codes:
                return shown
            await asyncio.sleep(0.01)
        raise AssertionError(f"expected {codes}, and {shown} is shown")

    def applied(self, edit, files):
        result = dict(files)
        for name, text in files.items():
            lines = [line.encode("utf-16-le") for line in text.split("\n")]
            versioned = {it.text_document.uri: it.edits for it in edit.document_changes or []}
            edits = (edit.changes or versioned).get(self.uri(name), [])
            for it in sorted(edits, key=lambda it: it.range.start, reverse=True):
                start, end, line = it.range.start, it.range.end, lines[it.range.start.line]
                new = it.new_text.encode("utf-16-le")
                lines[start.line] = line[: 2 * start.character] + new + line[2 * end.character :]
            result[name] = "\n".join(line.decode("utf-16-le") for line in lines)
        return result


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[str(ADVC), "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("neovim")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path):
    folder = tmp_path / "my café [2]"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    editor = Editor(client, folder)
    editor.open("rooms.txt", ROOMS)
    return editor


async def test_a_fault_is_marked_in_utf16_and_clears_when_fixed(editor):
    editor.type(ROOMS.replace("😀: Café", "😀: Cafè"))
    (found,) = await editor.shows(["unknown-room"])
    assert found.range == lsp.Range(lsp.Position(4, 4), lsp.Position(4, 8))
    editor.type(ROOMS)
    await editor.shows([])


async def test_the_prover_finds_a_trap_in_an_unsaved_buffer(editor):
    editor.type(ROOMS.replace("DOWN: Hall\n", "").replace("😀: Café/KEY\n", ""))
    (found,) = await editor.shows(["trap"])
    assert "KEY" in found.message


async def test_faults_come_before_a_long_proof_and_an_edit_cancels_it(editor):
    bits = [f"B{n}" for n in range(40)]
    counter = "".join(
        f"IN: HERE/!{bit} +{bit} {' '.join(f'-{lower}' for lower in bits[:n])}\n"
        for n, bit in enumerate(bits)
    )
    editor.type(ROOMS.replace("/SHINY", "/B39") + counter + "OOPS\n")
    await editor.shows(["bad-line"])
    editor.type(ROOMS.replace("DOWN: Hall\n", "").replace("😀: Café/KEY\n", ""))
    await editor.shows(["trap"])
    await asyncio.sleep(0.2)
    assert [found.code for found in editor.client.diagnostics[editor.uri()]] == ["trap"]


async def test_an_edit_in_one_file_is_felt_in_another(editor):
    editor.open("objects.txt", "KYE\na key\nHall\n")
    await editor.shows(["unknown-key", "unwinnable"])
    editor.client.text_document_did_close(
        lsp.DidCloseTextDocumentParams(editor.document("objects.txt"))
    )
    await editor.shows([])


async def test_definition_references_hover_and_outline(editor):
    client = editor.client
    key = await client.text_document_definition_async(lsp.DefinitionParams(**editor.at(4, 10)))
    assert (key.uri, key.range.start.line) == (editor.uri("objects.txt"), 0)
    params = lsp.ReferenceParams(context=lsp.ReferenceContext(False), **editor.at(8, 0))
    uses = await client.text_document_references_async(params)
    assert [use.range.start.line for use in uses] == [4, 5]
    hover = await client.text_document_hover_async(lsp.HoverParams(**editor.at(5, 5)))
    assert hover.contents.value == "The café\n\nIt smells of toast."
    params = lsp.DocumentSymbolParams(editor.document())
    outline = await client.text_document_document_symbol_async(params)
    assert [symbol.name for symbol in outline] == ["Hall", "Café"]


@pytest.mark.parametrize(("place", "old"), [((4, 10), "KEY"), ((4, 5), "Café"), ((6, 17), "SHINY")])
async def test_rename_reaches_every_file(editor, place, old):
    params = lsp.RenameParams(new_name="NEW", **editor.at(*place))
    edit = await editor.client.text_document_rename_async(params)
    assert editor.applied(edit, FILES) == {it: FILES[it].replace(old, "NEW") for it in FILES}


@pytest.mark.parametrize("name", ["hall", "WIN", "1", "a/b", ""])
async def test_a_rename_that_would_change_the_game_is_refused(editor, name):
    with pytest.raises(JsonRpcException):
        params = lsp.RenameParams(new_name=name, **editor.at(8, 0))
        await editor.client.text_document_rename_async(params)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("IN: ", "Hall Café EXIT WIN LOSE HERE 0"), ("IN: Hall/!K", "KEY SHINY"), ("IN", "")],
)
async def test_completion_of_a_half_typed_line(editor, typed, offered):
    editor.type(ROOMS + typed)
    params = lsp.CompletionParams(**editor.at(14, len(typed)))
    items = await editor.client.text_document_completion_async(params)
    assert [item.label for item in items or []] == offered.split()


async def test_quick_fixes_correct_a_name_or_create_the_room(editor):
    typo = {"rooms.txt": ROOMS.replace("UP: Café", "UP: Cfaé")}
    editor.type(typo["rooms.txt"])
    (found,) = await editor.shows(["unknown-room"])
    params = lsp.CodeActionParams(editor.document(), found.range, lsp.CodeActionContext([found]))
    correct, create = await editor.client.text_document_code_action_async(params)
    assert editor.applied(correct.edit, typo)["rooms.txt"] == ROOMS
    editor.type(editor.applied(create.edit, typo)["rooms.txt"] + "DOWN: Hall\n")
    # The only way to the café now needs the key.
    await editor.shows(["left-behind"])


async def test_formatting(editor):
    params = lsp.DocumentFormattingParams(editor.document(), lsp.FormattingOptions(4, True))
    (edit,) = await editor.client.text_document_formatting_async(params)
    assert "\nUP:      Café\nRUB KEY: HERE +SHINY\n" in edit.new_text


async def test_nothing_half_typed_or_unknown_brings_it_down(editor):
    client = editor.client
    editor.open("notes.md", "no world")
    params = lsp.HoverParams(**editor.at(0, 0, "notes.md"))
    assert await client.text_document_hover_async(params) is None
    with pytest.raises(JsonRpcException):
        await client.workspace_symbol_async(lsp.WorkspaceSymbolParams(query=""))
    for length in range(len(ROOMS)):
        editor.type(ROOMS[:length])
        for place in (editor.at(4, 1), editor.at(ROOMS[:length].count("\n"), 99), editor.at(99, 0)):
            await client.text_document_completion_async(lsp.CompletionParams(**place))
            await client.text_document_hover_async(lsp.HoverParams(**place))
        await client.text_document_document_symbol_async(
            lsp.DocumentSymbolParams(editor.document())
        )
    editor.type(ROOMS + "IN\n")
    await editor.shows(["bad-line"])


async def test_a_file_that_changed_on_disk_is_read_again_before_an_edit(editor):
    await editor.shows([])
    files = FILES | {"objects.txt": "CUP\na cup\nHall\n\n" + FILES["objects.txt"]}
    (editor.folder / "objects.txt").write_text(files["objects.txt"])
    params = lsp.RenameParams(new_name="Lobby", **editor.at(0, 1))
    edit = await editor.client.text_document_rename_async(params)
    expected = files["objects.txt"].replace("Hall", "Lobby")
    assert editor.applied(edit, files)["objects.txt"] == expected
    (editor.folder / "objects.txt").write_text("KYE\na key\nHall\n")
    await editor.shows(["unknown-key", "unwinnable"])


async def test_highlighting_counts_in_utf16(editor):
    params = lsp.SemanticTokensParams(editor.document())
    data = (await editor.client.text_document_semantic_tokens_full_async(params)).data
    lines, line, start, found = ROOMS.split("\n"), 0, 0, {}
    for down, along, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, along if down else start + along
        units = lines[line].encode("utf-16-le")[2 * start : 2 * (start + length)]
        found[units.decode("utf-16-le")] = kind
    assert len({found[word] for word in ("😀", "Café", "KEY", "SHINY", "WIN")}) == 5


async def test_a_classic_world_gets_its_goal_from_a_setting(editor):
    editor.type("1\nA\nA.\n-----\nUP 2\nDOWN 3\n\n2\nB\nB.\n-----\n\n3\nC\nC.\n-----\n")
    editor.open("objects.txt", "")
    await editor.shows([])
    settings = lsp.DidChangeConfigurationParams({"advc": {"goal": "2"}})
    editor.client.workspace_did_change_configuration(settings)
    await editor.shows(["trap"])
