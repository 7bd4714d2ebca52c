// What the Facts and Discrepancies screens share.

import { h } from "../dom.js";
import { joined } from "./words.js";

/** What narrows a fact, or makes it other than an actual figure. */
export const qualifiers = ({ basis, standing }) => joined(basis, standing !== "actual" && standing.replaceAll("_", " "));

export function factTabs() {
  const tab = (href, name) => h("a.chip", { href, "aria-current": location.pathname === href && "page" }, name);
  return h("div.row.chips", tab("/facts", "Facts"), tab("/discrepancies", "Discrepancies"));
}
