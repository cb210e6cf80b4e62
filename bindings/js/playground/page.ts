// The page's elements. Users' text only ever goes into textContent.

export function element<T extends Element = HTMLElement>(selector: string): T {
  const found = document.querySelector<T>(selector);
  if (!found) {
    throw new Error(`the page has no ${selector}`);
  }
  return found;
}

export function onClick(selector: string, act: () => void): void {
  element(selector).addEventListener("click", act);
}

/** Buttons of which one is pressed, by their attribute data-NAME. Returns a way to press one. */
export function makeChoice<T extends string>(
  name: string,
  choose: (value: T) => void,
): (value: T) => void {
  const buttons = [...document.querySelectorAll<HTMLElement>(`button[data-${name}]`)];
  const press = (value: T): void => {
    buttons.forEach((button) =>
      button.setAttribute("aria-pressed", `${button.dataset[name] === value}`),
    );
    choose(value);
  };
  buttons.forEach((button) =>
    button.addEventListener("click", () => press(button.dataset[name] as T)),
  );
  return press;
}

/** With no text, it takes the message away. */
export function say(text = ""): void {
  element("#message span").textContent = text;
  element("#message").hidden = !text;
}

export const causeOf = (error: unknown): string =>
  error instanceof Error ? error.message : `${error}`;

export function formatMs(ms: number): string {
  return `${ms.toFixed(ms < 1 ? 2 : ms < 100 ? 1 : 0)}\u00a0ms`;
}
