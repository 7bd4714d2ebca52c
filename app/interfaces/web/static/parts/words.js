// Numbers, dates and states in words.

export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 12 });
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const quantity = (value, unit) => `${number(value)}${unit === "%" ? "" : " "}${unit ?? ""}`.trim();
export const percent = (share) => `${Math.round(100 * share)}%`;
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const about = ({ metadata }) => joined(metadata.company, metadata.year);

export function when(moment) {
  const date = new Date(moment);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
}

// Each is [label, tone].
export const ANSWER_STATUS = {
  answered: ["Answered", "good"],
  evidence_only: ["Evidence only", "warn"],
  not_found: ["Not found", ""],
  failed: ["Failed", "bad"],
};
export const DOCUMENT_STATUS = {
  queued: ["Queued", ""],
  processing: ["Reading", "info"],
  ready: ["Ready", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "warn"],
};
export const PAGE_OUTCOME = {
  failed: ["Failed", "bad"],
  partial: ["Read in part", "warn"],
  ocr: ["Scanned", "info"],
  image: ["Picture", "warn"],
  text: ["Text", ""],
  blank: ["Blank", ""],
};

/** "1,405,640.5" or "1 405 640". A comma that could be a decimal one, as in "1,5", is refused. */
export function typedNumber(text) {
  const plain = text.trim().replace("−", "-");
  if (plain === "") return null;
  if (/^-?(\d+|[1-9]\d{0,2}([,\s'’]\d{3})+|(?=\.))(\.\d+)?(e[-+]?\d+)?$/i.test(plain) && /\d/.test(plain)) {
    return Number(plain.replaceAll(/[,\s'’]/g, ""));
  }
  throw new Error(`“${text}” is not a number. Write it as 1405640.5 or 1,405,640.5.`);
}
