// Keeps the work in IndexedDB, so that it survives a reload.
import type { Level, Work } from "./work.js";

const STORE = "work";

function finished<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Store {
  readonly #onFailure: (error: unknown) => void;
  #database?: IDBDatabase;
  /** A level can be large, so it is written only when it changes. */
  #storedLevel?: Level;
  #levelId = 0;
  #unsaved?: Work;
  #writes = 0;

  constructor(onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
    addEventListener("pagehide", () => this.#write());
  }

  get isSaved(): boolean {
    return !this.#unsaved && this.#writes === 0;
  }

  async load(): Promise<Work | undefined> {
    try {
      const opening = indexedDB.open("kerf-playground", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      this.#database = await finished(opening);
      const store = this.#database.transaction(STORE).objectStore(STORE);
      const [level, items, id] = await Promise.all(
        ["level", "items", "levelId"].map((key) => finished(store.get(key))),
      );
      this.#storedLevel = level;
      this.#levelId = id;
      return level && { level, items };
    } catch (error) {
      this.#onFailure(error);
    }
  }

  /** At once, unless a write is under way. Then only the latest follows it. */
  save(work: Work): void {
    this.#unsaved = work;
    if (this.#writes === 0) {
      this.#write();
    }
  }

  #write(): void {
    const work = this.#unsaved;
    this.#unsaved = undefined;
    if (!work || !this.#database) {
      return;
    }
    const transaction = this.#database.transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    const putLevel = (): void => {
      store.put(work.level, "level");
      store.put(this.#levelId, "levelId");
    };
    store.put(work.items, "items");
    if (work.level === this.#storedLevel) {
      const stored = store.get("levelId"); // another tab may have put its own level there
      stored.onsuccess = () => stored.result !== this.#levelId && putLevel();
    } else {
      this.#storedLevel = work.level;
      this.#levelId = Math.random();
      putLevel();
    }
    this.#writes++;
    transaction.oncomplete = transaction.onabort = () => {
      this.#writes--;
      if (transaction.error) {
        this.#onFailure(transaction.error);
      }
      setTimeout(() => this.#write(), 200);
    };
  }
}
