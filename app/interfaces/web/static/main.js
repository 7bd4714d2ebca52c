// Chooses the screen from the address. Links between screens are ordinary page loads.

import { fill } from "./dom.js";
import { load, toast, waiting } from "./parts/states.js";

const SCREENS = [
  [/^\/(?:answers\/([^/]+))?$/, "ask", "/"],
  [/^\/library$/, "library", "/library"],
  [/^\/library\/([^/]+)$/, "document", "/library"],
  [/^\/library\/([^/]+)\/([^/]+)$/, "inspect", "/library"],
  [/^\/facts$/, "facts", "/facts"],
  [/^\/discrepancies$/, "discrepancies", "/facts"],
  [/^\/questionnaires$/, "questionnaires", "/questionnaires"],
  [/^\/questionnaires\/([^/]+)$/, "questionnaire", "/questionnaires"],
  [/^\/prompts(?:\/([^/]+))?$/, "prompts", "/prompts"],
];

const main = fill(document.querySelector("main"), waiting());
const [pattern, name, tab] = SCREENS.find(([each]) => each.test(location.pathname));
document.querySelector(`nav a[href="${tab}"]`).setAttribute("aria-current", "page");

addEventListener("unhandledrejection", (event) => toast(event.reason.message, "bad"));
addEventListener("popstate", () => location.hash || location.reload());
// A file that misses the drop zone would otherwise replace the app.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

await load(main, async () => {
  const screen = await import(`./screens/${name}.js`);
  return screen.render(...location.pathname.match(pattern).slice(1));
});
main.querySelector("[autofocus]")?.focus({ preventScroll: true });
