// Uses the fields of lines.cs from another assembly. Its comments are read as those of that file.

using Lines;

Store store = Lines.Program.Prepare();
Store.Shared.Add(new Row()); // adds Shared
store.ById.Clear(); // removes ById
store.Current = new Row(); // adds Current
Store.Changed -= new Row().Handle; // removes Changed
Pool<Row>.Idle.TryPop(out _); // removes Idle
new Pool<string>.Shelf().Items.Remove(""); // removes Items
Lines.Program.Collect();
