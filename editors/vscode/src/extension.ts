// Starts `yieldc lsp`, and starts it again when its settings change.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { commands, window, workspace } from "vscode";
import type { ExtensionContext, FileSystemWatcher, OutputChannel } from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { SOURCES, concernsServer, followOtherFiles, middleware } from "./documents";

/** How long the program may take to say its version, in milliseconds. */
const PATIENCE = 10_000;

let client: LanguageClient | undefined;
/** Starts and stops run one after another. */
let queue = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel("yieldc");
  let watcher: FileSystemWatcher | undefined;
  const restart = (): Promise<void> => {
    const files = (watcher ??= workspace.createFileSystemWatcher("**/*"));
    queue = queue.then(stop).then(() => start(output, files)).catch((error: unknown) => {
      output.appendLine(String(error));
    });
    return queue;
  };
  // A game's files are in many languages, so any file activates the extension. Few start the server.
  const startIfNeeded = (): void => {
    if (!watcher && workspace.textDocuments.some(concernsServer)) {
      void restart();
    }
  };
  context.subscriptions.push(
    output,
    { dispose: () => void watcher?.dispose() },
    commands.registerCommand("yieldc.restart", restart),
    workspace.onDidOpenTextDocument(startIfNeeded),
    workspace.onDidChangeConfiguration((change) => {
      if (watcher && change.affectsConfiguration("yieldc")) {
        void restart();
      }
    }),
  );
  startIfNeeded();
}

export function deactivate(): Promise<void> {
  return queue.then(stop);
}

/** A path from the settings, which may start with `~` or from the first workspace folder. */
function located(path: string): string {
  const start = workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return /^~[/\\]/.test(path) ? join(homedir(), path.slice(2)) : resolve(start, path);
}

async function start(output: OutputChannel, watcher: FileSystemWatcher): Promise<void> {
  const settings = workspace.getConfiguration("yieldc");
  const written = settings.get<string>("path")?.trim() || "yieldc";
  const command = basename(written) === written ? written : located(written);
  // Windows looks for a bare name in the working folder first, which an untrusted workspace must not be.
  const cwd = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const options = { cwd: cwd ?? homedir() };
  const problem = await problemWith(command, options.cwd);
  if (problem) {
    output.appendLine(problem);
    void offerSettings(problem);
    return;
  }
  const started = new LanguageClient(
    "yieldc",
    { command, args: ["lsp"], options },
    {
      documentSelector: SOURCES,
      middleware,
      outputChannel: output,
      initializationOptions: { dataPath: settings.get<string[]>("dataPath", []).map(located) },
      synchronize: { fileEvents: watcher },
    },
  );
  // The client starts a server that has crashed again, and then knows only its own documents.
  started.onDidChangeState(({ newState }) => {
    if (newState === State.Running) {
      followOtherFiles(started);
    }
  });
  client = started;
  await started.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.dispose();
  }
}

/** Why a program can't be the server, if it can't. */
async function problemWith(command: string, cwd: string): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: PATIENCE });
    return stdout.startsWith("yieldc ") ? undefined : `"${command}" is not the yieldc program.`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const place = basename(command) === command ? `"${command}" is not on PATH` : `there is no "${command}"`;
    return code === "ENOENT" ? `The yieldc program was not found: ${place}.` : `"${command}" did not run: ${message}`;
  }
}

async function offerSettings(problem: string): Promise<void> {
  const message = `${problem} Install yieldc, or give its path in the setting yieldc.path. Until then, rulesets are not checked.`;
  const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "yieldc.path");
  } else if (choice === "Try Again") {
    await commands.executeCommand("yieldc.restart");
  }
}
