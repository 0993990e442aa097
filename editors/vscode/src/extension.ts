// Starts the language server, and adds the two commands.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { showMap } from "./map";
import { goalFlags, program, savedWorld, setting } from "./world";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const client = new LanguageClient(
    "advc",
    { command: program(), args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file", language: "advc" }],
      initializationOptions: { goal: setting("goal") },
      synchronize: { configurationSection: "advc" },
    },
  );
  context.subscriptions.push(
    client,
    vscode.commands.registerCommand("advc.play", play),
    vscode.commands.registerCommand("advc.showMap", showMap),
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot run "${program()}". Install advc, or say where it is in the setting advc.path, and reload the window.`,
    );
  }
}

/** As a task, so that no shell reads the path, and the terminal stays to show an error. */
async function play(): Promise<void> {
  const world = await savedWorld();
  if (world === undefined) return;
  const execution = new vscode.ProcessExecution(program(), ["play", world, ...goalFlags()]);
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, "Play", "advc", execution);
  task.presentationOptions = { focus: true, clear: true, echo: false };
  await vscode.tasks.executeTask(task);
}
