// Files by their paths, and which of them the compiler reads.

export type Bytes = Uint8Array<ArrayBuffer>;

export type Files = ReadonlyMap<string, Bytes>;

/** Pictures, sound, programs, maps and translations: most of a game's bytes, and no rules. */
const UNREAD =
  /(^|\/)__MACOSX\/|\.(png|jpe?g|gif|bmp|svg|webp|ico|tga|dds|psd|xcf|atlas|sza|ogg|wav|mp3|mid|flac|mp4|avi|ttf|otf|pdf|exe|dll|so|jar|class|fsm|fsg|sav|gz|xz|bz2|zst|po|mo|properties)$/i;

export const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

/** The others, and hidden files, are only kept to be saved and built. */
export const isRead = (path: string): boolean => !isHidden(path) && !UNREAD.test(path);

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const stem = (name: string): string => name.replace(/\.\w+$/, "");
export const topOf = (path: string): string => path.split("/")[0] ?? path;
export const isInside = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

export const only = (files: Files, isWanted: (path: string) => boolean): Files =>
  new Map([...files].filter(([path]) => isWanted(path)));

/** The files and folders at the top. */
export const tops = (files: Files): string[] => [...new Set([...files.keys()].map(topOf))];
export const topFolders = (files: Files): string[] => tops(files).filter((top) => !files.has(top));

export const sizeOf = (files: Files): number => [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);

export const inFolder = (folder: string, files: Files): Files =>
  new Map([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes]));

export const moved = (files: Files, from: string, to: string): Files =>
  new Map([...files].map(([path, bytes]) => [isInside(path, from) ? to + path.slice(from.length) : path, bytes]));

export function unusedName(start: string, end: string, files: Files): string {
  const taken = tops(files);
  let name = start + end;
  for (let number = 2; taken.includes(name); number++) name = `${start}-${number}${end}`;
  return name;
}
