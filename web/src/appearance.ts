// Light or dark, and the part of the window that a phone's keyboard leaves.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function setTheme(theme: string): void {
  const apply = (): void => {
    const isDark = theme === "dark" || (theme !== "light" && prefersDark.matches);
    document.documentElement.classList.toggle("dark", isDark);
  };
  prefersDark.onchange = apply;
  apply();
}

/** Safari lays its keyboard over the page, where others make the page shorter. */
export function stayAboveKeyboard(): void {
  const viewport = visualViewport;
  if (!viewport) return;
  const fit = (): void => {
    const isPinched = viewport.scale > 1.01;
    document.body.style.top = isPinched ? "" : `${viewport.offsetTop}px`;
    document.body.style.height = isPinched ? "" : `${viewport.height}px`;
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
}
