// The browser's storage under one prefix. What it refuses is kept in memory for this visit.

import { safeParse, type GenericSchema } from "valibot";

export class PrefixedStorage {
  private readonly refused = new Map<string, string>();

  constructor(
    private readonly prefix: string,
    private readonly onRefusal: () => void = () => undefined,
  ) {}

  /** Whether something here will be gone when the page is closed. */
  get isPrecarious(): boolean {
    return this.refused.size > 0;
  }

  get(key: string): string | undefined {
    return (
      this.refused.get(key) ?? attempt(() => localStorage.getItem(this.prefix + key)) ?? undefined
    );
  }

  /** Undefined if it is missing or damaged. */
  read<Value>(key: string, schema: GenericSchema<unknown, Value>): Value | undefined {
    const checked = safeParse(
      schema,
      attempt(() => JSON.parse(this.get(key) ?? "")),
    );
    return checked.success ? checked.output : undefined;
  }

  set(key: string, text: string): void {
    try {
      localStorage.setItem(this.prefix + key, text);
      this.refused.delete(key);
    } catch {
      this.refused.set(key, text);
      this.onRefusal();
    }
  }

  remove(key: string): void {
    this.refused.delete(key);
    attempt(() => localStorage.removeItem(this.prefix + key));
  }

  keys(): string[] {
    const stored = attempt(() => Object.keys(localStorage)) ?? [];
    const ours = stored.filter((key) => key.startsWith(this.prefix));
    const keys = [...ours.map((key) => key.slice(this.prefix.length)), ...this.refused.keys()];
    return [...new Set(keys)].sort();
  }

  /** Calls back with each key that another tab changes, and with none if it clears them all. */
  watch(changed: (key?: string) => void): void {
    addEventListener("storage", ({ key }) => {
      if (key === null) changed();
      if (key?.startsWith(this.prefix)) changed(key.slice(this.prefix.length));
    });
  }
}

/** Where storage is forbidden, even looking at it throws. */
export function attempt<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
