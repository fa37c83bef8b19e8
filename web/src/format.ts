const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const number = (x: number): string => (Number.isInteger(x) || Math.abs(x) >= 1000 ? whole : threeDigits).format(x);

export const short = (x: number): string => compact.format(x);

export const percent = (share: number): string => `${threeDigits.format(100 * share)}%`;

export const dollars = (usd: number): string => `$${usd > 0 && usd < 0.01 ? threeDigits.format(usd) : usd.toFixed(2)}`;

export const count = (n: number, noun: string): string => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${threeDigits.format(seconds / 3600)} h`;
}

export function range({ low, high }: { low: number; high: number }, word: (x: number) => string): string {
  return word(low) === word(high) ? word(low) : `${word(low)} to ${word(high)}`;
}

/** A key or a name in snake case, as words. */
export const words = (key: string): string => key.replaceAll("_", " ");

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Any JSON value, on one line. */
export function plain(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(plain).join(", ");
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return value;
  if (typeof value !== "object") return JSON.stringify(value);
  return Object.entries(value)
    .map(([key, item]) => `${words(key)}: ${plain(item)}`)
    .join("; ");
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const distinct = <T>(values: T[]): T[] => [...new Set(values)];
