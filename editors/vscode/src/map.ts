// The map beside the editor, drawn again at each save.

import { execFile } from "node:child_process";
import * as vscode from "vscode";

import { goalFlags, program, savedWorld } from "./world";

export async function showMap(): Promise<void> {
  const world = await savedWorld();
  if (world === undefined) return;
  const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel("advc.map", "Map", beside);
  let latest = 0;
  const draw = (): void => {
    const number = ++latest;
    execFile(program(), ["map", world, ...goalFlags()], { maxBuffer: 1 << 26 }, (error, svg, complaint) => {
      if (number !== latest) return;
      // A world with errors is still drawn, as far as it can be.
      if (svg) panel.webview.html = page(svg);
      else void vscode.window.showErrorMessage(complaint || String(error));
    });
  };
  const saves = vscode.workspace.onDidSaveTextDocument((it) => it.languageId === "advc" && draw());
  panel.onDidDispose(() => {
    latest++;
    saves.dispose();
  });
  draw();
}

function page(svg: string): string {
  const policy = "default-src 'none'; img-src data:";
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><img alt="The map" src="${source}">`;
}
