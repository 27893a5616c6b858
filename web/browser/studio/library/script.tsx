import { useState } from "preact/hooks";
import { useLoad } from "../ui/hooks.ts";
import { Await, Button, Dialog } from "../ui/parts.tsx";

interface Props {
  name: string;
  load(): Promise<string>;
}

function Code({ name, load }: Props) {
  return (
    <Await loaded={useLoad(load, [])}>
      {(code) => <textarea class="code" readOnly wrap="off" aria-label={`The script of ${name}`} value={code} />}
    </Await>
  );
}

export function ViewScript(props: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>View script</Button>
      {open && (
        <Dialog wide title={`Script of ${props.name}`} onClose={() => setOpen(false)}>
          <p class="muted">
            Read-only. This is the compiled JavaScript that the game runs, in Play and once published, but never while
            you edit.
          </p>
          <Code {...props} />
        </Dialog>
      )}
    </>
  );
}
