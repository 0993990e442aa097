// The dialog in which a story's further files and its pictures are added, renamed and removed.

import { button, element, find, messageOf, onChosen } from "../dom";
import type { Edition, Refiling } from "../protocol";
import type { Drafts } from "./drafts";

/** All but the first of each sort, which have the names that pair them. */
function furtherFiles({ files }: Edition): string[] {
  return files
    .filter((file, at) => file.role && files[at - 1]?.role === file.role)
    .map((it) => it.name);
}

export function offerFileList(drafts: Drafts): void {
  const dialog = find<HTMLDialogElement>("#file-list");
  const [field, fault] = [find<HTMLInputElement>("#file-name"), find("#file-fault")];
  const refile = async (change: Refiling): Promise<void> => {
    fault.textContent = "";
    try {
      await drafts.amender()((edition) =>
        drafts.workspace.language.core.ask("refile", { edition, change }),
      );
      field.value = "";
    } catch (error) {
      fault.textContent = messageOf(error).replaceAll("`", "");
    }
    list();
  };
  const row = (name: string, use: string): HTMLElement => {
    const rename = (): unknown => {
      const to = prompt(`A new name for ${name}`, name);
      return to && to !== name && refile({ rename: { name, to } });
    };
    const remove = (): unknown =>
      confirm(`Remove ${name}, with all that it holds?`) && refile({ remove: { name } });
    const controls = [button("Rename", "quiet", rename), button("Remove", "quiet", remove)];
    for (const it of controls) it.setAttribute("aria-label", `${it.textContent} ${name}`);
    return element("li", "", element("code", "", use), ...controls);
  };
  const list = (): void => {
    const { edition } = drafts.workspace;
    find("#further-files").replaceChildren(
      ...furtherFiles(edition).map((name) => row(name, name)),
      ...edition.pictures.map(({ name }) => row(name, `![what it shows](${name})`)),
    );
  };
  find("#open-file-list").onclick = () => (list(), (fault.textContent = ""), dialog.showModal());
  for (const role of ["rooms", "objects"] as const) {
    find(`#add-${role}`).onclick = () => refile({ add: { name: field.value, role } });
  }
  find("#add-picture").onclick = () => find("#upload-picture").click();
  find("#close-file-list").onclick = () => dialog.close();
  onChosen(find("#upload-picture"), async (files) => {
    for (const file of files) {
      // One byte past the limit is enough to have it refused.
      const bytes = new Uint8Array(await file.slice(0, (2 << 20) + 1).arrayBuffer());
      await refile({ picture: { name: file.name, bytes: Array.from(bytes) } });
    }
  });
}
