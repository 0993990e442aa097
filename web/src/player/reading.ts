// The reader's colours and size of type, which hold for every game on a host.

import { setTheme } from "../appearance";
import { find } from "../dom";
import { PrefixedStorage } from "../storage";

const SIZE_STEP = 1.125;

export function offerReadingChoices(): void {
  const storage = new PrefixedStorage("advc/reading/");
  const themes = document.querySelectorAll<HTMLElement>("[data-theme]");
  const apply = (): void => {
    const [theme, size] = [storage.get("theme") ?? "auto", storage.get("size")];
    setTheme(theme);
    themes.forEach((it) => it.setAttribute("aria-pressed", String(it.dataset.theme === theme)));
    if (size) document.documentElement.style.setProperty("--type", `${Number(size)}px`);
  };
  const choose = (key: string, value: string): void => {
    storage.set(key, value);
    apply();
  };
  const resize = (factor: number): void => {
    const size = parseFloat(getComputedStyle(find("#log")).fontSize) * factor;
    choose("size", String(Math.min(40, Math.max(12, size))));
  };
  themes.forEach((it) => (it.onclick = () => choose("theme", it.dataset.theme ?? "auto")));
  find("#smaller").onclick = () => resize(1 / SIZE_STEP);
  find("#larger").onclick = () => resize(SIZE_STEP);
  apply();
}
