/** Packs are the build's large files: the runtime, and the example data. */
import { embedded } from "../ui/dom";

const manifest = embedded<Record<string, { url: string; size: number }>>("manifest");

export const packSize = (name: string): number => manifest[name]?.size ?? 0;

/** A pack's bytes, unpacked. `fresh` passes over the cache, which may hold a damaged copy. */
export async function loadPack(
  name: string,
  fresh = false,
  arrived: (bytes: number) => void = () => {},
): Promise<ArrayBuffer> {
  const url = manifest[name]?.url ?? name;
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, out) {
      arrived(chunk.length);
      out.enqueue(chunk);
    },
  });
  try {
    // A pack is named by its content, so a cached copy is never out of date.
    const source = location.protocol === "file:" ? await throughScript(url) : url;
    const response = await fetch(source, { cache: fresh ? "reload" : "force-cache" });
    if (!response.ok || !response.body) throw new Error(`the server said ${response.status}`);
    // Unpacking checks the length and a checksum, so a cut-off download fails here.
    const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return await new Response(bytes).arrayBuffer();
  } catch (error) {
    const cause = error instanceof TypeError ? "it was cut off or damaged" : (error as Error).message;
    throw new Error(`${url} could not be downloaded: ${cause}.`);
  }
}

/** A page opened from disk cannot fetch files, so each pack has a twin that is a script. */
function throughScript(url: string): Promise<string> {
  const script: HTMLScriptElement & { pack?: string } = document.createElement("script");
  return new Promise<string>((resolve, reject) => {
    script.onload = () => resolve(`data:application/gzip;base64,${script.pack}`);
    script.onerror = () => reject(new Error("it is missing from the folder"));
    script.src = `${url}.js`;
    document.head.append(script);
  }).finally(() => script.remove());
}
