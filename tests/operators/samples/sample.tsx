export function List({ items, max = 100 }: { items: string[]; max?: number }): string[] | null {
  if (items.length > max) return null;
  return items.map((item, index) => <li key={index + 1} className="row">{item || "none"}</li>);
}
