// The settings, and the world that the author is looking at.

import * as vscode from "vscode";

export function setting(name: "path" | "goal"): string {
  return vscode.workspace.getConfiguration("advc").get(name, "");
}

export function program(): string {
  return setting("path") || "advc";
}

export function goalFlags(): string[] {
  return setting("goal") ? [`--goal=${setting("goal")}`] : [];
}

/** The path of one of its files. The program reads the disk, so every world's file is saved first. */
export async function savedWorld(): Promise<string | undefined> {
  const isOurs = (it: vscode.TextDocument): boolean => it.languageId === "advc" && it.uri.scheme === "file";
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const document = editors.map((editor) => editor?.document).find((it) => it && isOurs(it));
  if (document === undefined) {
    void vscode.window.showInformationMessage("Open one of a world's files first.");
    return undefined;
  }
  const unsaved = vscode.workspace.textDocuments.filter((it) => isOurs(it) && it.isDirty);
  await Promise.all(unsaved.map((it) => it.save()));
  return document.uri.fsPath;
}
