// Behaviour-capture agents for C# engines. Put this file and the ac_ffi library into your project.
// ac.h describes each call, and docs/engines.md is the guide. It needs no unsafe code.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
#if NETCOREAPP3_0_OR_GREATER
using System.Runtime.Loader;
#endif
using System.Text;

namespace BehaviourCapture
{
    /// <summary>What was at fault.</summary>
    public enum Status
    {
        Ok, Argument, Io, Profile, Selector, Recording, Knowledge, NewerVersion, Edit, Mismatch, Limit, Internal
    }

    /// <summary>None means that no level answered: the game can fall back on its own AI.</summary>
    public enum AnswerKind { None, Act, Wait }

    /// <summary>How an agent chooses among the steps that are left after ranking.</summary>
    public enum Mode { Draw, Heaviest }

    /// <summary>A call to the library failed.</summary>
    public sealed class AcException : Exception
    {
        public readonly Status Status;
        internal AcException(Status status, string message) : base(message) { Status = status; }
    }

    /// <summary>What an agent says to do, for how many frames, and which confidence level said so.</summary>
    public struct Answer
    {
        public AnswerKind Kind;
        public string Action;
        public long Duration;
        public int Level;
    }

    /// <summary>Native memory. Dispose frees it; otherwise the collector does.</summary>
    public abstract class Handle : SafeHandle
    {
        internal Handle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>Named columns, numbered from 0. A cell keeps its value until it is set again.</summary>
    public sealed class Row : Handle
    {
        public Row(params string[] names) { Native.Check(Native.ac_row_new(NativeText.List(names), (IntPtr)names.Length, out handle)); }

        public int Column(string name)
        {
            Native.Check(Native.ac_row_column(this, NativeText.Reused(name), out IntPtr column));
            return (int)column;
        }

        /// <summary>NaN is the missing value.</summary>
        public void Set(int column, double value) => Native.Check(Native.ac_row_set_number(this, (IntPtr)column, value));
        /// <summary>Sets the decimal that the float prints as: 0.7f is 0.7.</summary>
        public void Set(int column, float value) => Native.Check(Native.ac_row_set_float(this, (IntPtr)column, value));
        // Without these two, C# would pass a whole number as a float, and lose all but seven of its digits.
        public void Set(int column, long value) => Set(column, (double)value);
        public void Set(int column, ulong value) => Set(column, (double)value);
        public void Set(int column, string value) => Native.Check(Native.ac_row_set_text(this, (IntPtr)column, NativeText.Reused(value)));
        public void Set(int column, bool value) => Native.Check(Native.ac_row_set_bool(this, (IntPtr)column, value));
        /// <summary>Sets neighbouring columns in one call.</summary>
        public void Set(int first, double[] values) => Native.Check(Native.ac_row_set_numbers(this, (IntPtr)first, values, (IntPtr)values.Length));

        protected override bool ReleaseHandle() { Native.ac_row_free(handle); return true; }
    }

    /// <summary>Knowledge that is ready for deciding. Any number of agents and threads may share it.</summary>
    public class Knowledge : Handle
    {
        internal Knowledge() { }

        internal static Knowledge Made(Status status, IntPtr made)
        {
            Native.Check(status);
            return new Knowledge { handle = made };
        }

        public static Knowledge FromBytes(byte[] bytes) => Made(Native.ac_knowledge_from_bytes(bytes, (IntPtr)bytes.Length, out IntPtr made), made);
        public static Knowledge Load(string path) => Made(Native.ac_knowledge_load(NativeText.Of(path), out IntPtr made), made);
        /// <summary>Like Load, but each later save is loaded on a thread of its own. Call Poll every frame.</summary>
        public static Knowledge Watch(string path, Row row) => Made(Native.ac_knowledge_watch(NativeText.Of(path), row, out IntPtr made), made);
        /// <summary>Knowledge with no steps, from the text of a profile.</summary>
        public static Knowledge Empty(string profile) => Made(Native.ac_knowledge_empty(NativeText.Of(profile), out IntPtr made), made);
        public Knowledge Merged(Knowledge other) => Made(Native.ac_knowledge_merge(this, other, out IntPtr made), made);
        /// <summary>New knowledge with the text of an edits file applied.</summary>
        public Knowledge Edited(string edits) => Made(Native.ac_knowledge_edit(this, NativeText.Of(edits), out IntPtr made), made);
        /// <summary>The warnings of this thread's last edit, merge or save, one a line.</summary>
        public static string LastWarnings => NativeText.Read(Native.ac_last_warnings());
        public static string LibraryVersion => NativeText.Read(Native.ac_version());

        public int Steps
        {
            get
            {
                Native.Check(Native.ac_knowledge_steps(this, out IntPtr steps));
                return (int)steps;
            }
        }

        /// <summary>A line on each correction that is in force.</summary>
        public string[] Corrections()
        {
            byte[] lines = Native.Take(Native.ac_knowledge_corrections(this, out Native.Buffer text), text);
            return Encoding.UTF8.GetString(lines).Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);
        }

        /// <summary>Takes up the latest save of a watched file, if there is one. A bad one throws, once, and changes nothing.</summary>
        public bool Poll()
        {
            Native.Check(Native.ac_knowledge_poll(this, out bool changed));
            return changed;
        }

        public void Save(string path) => Native.Check(Native.ac_knowledge_save(this, NativeText.Of(path)));
        public byte[] ToBytes() => Native.Take(Native.ac_knowledge_to_bytes(this, out Native.Buffer bytes), bytes);

        protected override bool ReleaseHandle() { Native.ac_knowledge_free(handle); return true; }
    }

    /// <summary>How live knowledge learns. What is left null has the library's default.</summary>
    public sealed class LiveSettings
    {
        public string Trainer, Recording;
        /// <summary>Observed steps older than this are forgotten: in the time column's units, or else rows.</summary>
        public double? Window;
        public int? Reach;
        public double? Rate, Decay, Bound;
    }

    /// <summary>Knowledge that learns while the game runs.</summary>
    public sealed class Live : Knowledge
    {
        public Live(Knowledge start, Row row, LiveSettings settings = null)
        {
            settings = settings ?? new LiveSettings();
            Native.Check(Native.ac_live_defaults(out Native.LiveSettings raw));
            IntPtr[] names = NativeText.List(new[] { settings.Trainer, settings.Recording });
            raw.trainer = names[0];
            raw.recording = names[1];
            raw.window = settings.Window ?? raw.window;
            raw.reach = (IntPtr)(settings.Reach ?? (int)raw.reach);
            raw.rate = settings.Rate ?? raw.rate;
            raw.decay = settings.Decay ?? raw.decay;
            raw.bound = settings.Bound ?? raw.bound;
            Native.Check(Native.ac_live_new(start, row, ref raw, out handle));
        }

        public void Observe(Row row) => Native.Check(Native.ac_live_observe(this, row));
        /// <summary>Observes a row in which a person has taken over. Call EndTake when they hand back.</summary>
        public void Correct(Row row) => Native.Check(Native.ac_live_correct(this, row));
        /// <summary>Takes back the correction at this place in Corrections.</summary>
        public void TakeBack(int place) => Native.Check(Native.ac_live_take_back(this, (IntPtr)place));
        public void EndTake() => Native.Check(Native.ac_live_end_take(this));
        public void SetWindow(double window) => Native.Check(Native.ac_live_set_window(this, window));
        public void Freeze(bool frozen) => Native.Check(Native.ac_live_freeze(this, frozen));
        public void Reset() => Native.Check(Native.ac_live_reset(this));
        public void Edit(string edits) => Native.Check(Native.ac_live_edit(this, NativeText.Of(edits)));
        public void Reload(Knowledge knowledge) => Native.Check(Native.ac_live_reload(this, knowledge));

        /// <summary>Rewards, or below 0 punishes, the steps that the agent used last. Returns how many changed.</summary>
        public int Reward(Agent agent, double amount)
        {
            Native.Check(Native.ac_live_reward(this, agent, amount, out IntPtr changed));
            return (int)changed;
        }
    }

    /// <summary>One character. Calls take the knowledge to use: pass another to swap it.</summary>
    public sealed class Agent : Handle
    {
        public Agent(Knowledge knowledge, Row row, ulong seed) { Native.Check(Native.ac_agent_new(knowledge, row, seed, out handle)); }

        public Answer Decide(Knowledge knowledge, Row row)
        {
            Native.Check(Native.ac_agent_decide(this, knowledge, row, out Native.Answer raw));
            string action = NativeText.Shared(raw.action);
            GC.KeepAlive(this); // The name's bytes are the agent's.
            return new Answer { Kind = raw.kind, Action = action, Duration = raw.duration, Level = (int)raw.level };
        }

        /// <summary>The last answer's parameter or axis, given its column. NaN if it has none.</summary>
        public double Parameter(string column)
        {
            Native.Check(Native.ac_agent_parameter(this, NativeText.Reused(column), out double value));
            return value;
        }

        /// <summary>Says what was really done. Call it for every row that a recording would have.</summary>
        public void Report(Knowledge knowledge, Row row) => Native.Check(Native.ac_agent_report(this, knowledge, row));
        /// <summary>What Decide would do, and why. The agent does not change.</summary>
        public string Trace(Knowledge knowledge, Row row) => Encoding.UTF8.GetString(Native.Take(Native.ac_agent_trace(this, knowledge, row, out Native.Buffer text), text));
        public void Interrupt() => Native.Check(Native.ac_agent_interrupt(this));
        public void InterruptAfter(int frames) => Native.Check(Native.ac_agent_interrupt_after(this, checked((uint)frames)));
        public void Reset() => Native.Check(Native.ac_agent_reset(this));
        public void SetLegal(IList<string> actions) => Native.Check(Native.ac_agent_set_legal(this, NativeText.List(actions), (IntPtr)actions.Count));
        public void AllowAll() => Native.Check(Native.ac_agent_allow_all(this));
        public void SetMode(Mode mode) => Native.Check(Native.ac_agent_set_mode(this, mode));
        /// <summary>Makes it see the game some rows late, and make mistakes in a share of its decisions, from 0 to 1.</summary>
        public void SetDifficulty(int reaction, double mistakes) => Native.Check(Native.ac_agent_set_difficulty(this, unchecked((uint)reaction), mistakes));
        /// <summary>Gives it its character's or the profile's difficulty again.</summary>
        public void ClearDifficulty() => Native.Check(Native.ac_agent_clear_difficulty(this));
        /// <summary>Has it play one of the knowledge's characters, or with null the file's default.</summary>
        public void SetCharacter(string name) => Native.Check(Native.ac_agent_set_character(this, NativeText.Of(name)));
        /// <summary>The name, or else the condition, of the phase that held at its last decision. Empty if none did.</summary>
        public string Phase => Encoding.UTF8.GetString(Native.Take(Native.ac_agent_phase(this, out Native.Buffer text), text));
        public byte[] Snapshot() => Native.Take(Native.ac_agent_snapshot(this, out Native.Buffer bytes), bytes);
        public void Restore(byte[] snapshot) => Native.Check(Native.ac_agent_restore(this, snapshot, (IntPtr)snapshot.Length));

        protected override bool ReleaseHandle() { Native.ac_agent_free(handle); return true; }
    }

    /// <summary>Learns one recording, with the profile of some knowledge but none of its steps.</summary>
    public sealed class Learner : Handle
    {
        public Learner(Knowledge knowledge, Row row, string recording, string trainer = null) { Native.Check(Native.ac_learner_new(knowledge, row, NativeText.Of(recording), NativeText.Of(trainer), out handle)); }

        public void Push(Row row) => Native.Check(Native.ac_learner_push(this, row));
        public void EndTake() => Native.Check(Native.ac_learner_end_take(this));
        public Knowledge Finish() => Knowledge.Made(Native.ac_learner_finish(this, out IntPtr made), made);

        protected override bool ReleaseHandle() { Native.ac_learner_free(handle); return true; }
    }

    /// <summary>Writes a new CSV file that the tools read. Each row is written at once, so none waits for Dispose.</summary>
    public sealed class Recorder : Handle
    {
        public Recorder(string path, Row row) { Native.Check(Native.ac_recorder_new(NativeText.Of(path), row, out handle)); }

        public void Write(Row row) => Native.Check(Native.ac_recorder_write(this, row));
        /// <summary>Writes the row that was just reported to the agent, with what a replay needs.</summary>
        public void WriteMarked(Row row, Agent agent) => Native.Check(Native.ac_recorder_write_marked(this, row, agent));
        /// <summary>Writes a row in which a person has taken over from the agent.</summary>
        public void WriteCorrection(Row row) => Native.Check(Native.ac_recorder_write_correction(this, row));
        public void Flush() => Native.Check(Native.ac_recorder_flush(this));

        protected override bool ReleaseHandle() { Native.ac_recorder_free(handle); return true; }
    }

    // UTF-8 both ways, since the default on Windows is not. The calls of a frame reuse buffers, so they make no garbage.
    static class NativeText
    {
        [ThreadStatic] static byte[] bytes;
        [ThreadStatic] static Block block;
        [ThreadStatic] static Dictionary<ulong, KeyValuePair<byte[], string>> known;

        sealed class Block
        {
            internal IntPtr Start;
            internal int Size;
            internal IntPtr[] Pointers = new IntPtr[16];
            ~Block() { Marshal.FreeHGlobal(Start); }
        }

        static string Whole(string text) => text.IndexOf('\0') < 0 ? text : throw new AcException(Status.Argument, "text holds a zero character");

        static int Size(string text) => text == null ? 0 : Encoding.UTF8.GetByteCount(text) + 1;

        static byte[] Room(int size) => bytes != null && bytes.Length >= size ? bytes : bytes = new byte[2 * size];

        internal static byte[] Of(string text) => text == null ? null : Encoding.UTF8.GetBytes(Whole(text) + "\0");

        // Valid until this class is used again.
        internal static byte[] Reused(string text)
        {
            if (text == null) return null;
            byte[] room = Room(Size(text));
            room[Encoding.UTF8.GetBytes(Whole(text), 0, text.Length, room, 0)] = 0;
            return room;
        }

        // Valid until the next list.
        internal static IntPtr[] List(IList<string> texts)
        {
            block = block ?? new Block();
            int size = 0;
            for (int i = 0; i < texts.Count; i++) size += Size(texts[i]);
            if (size > block.Size)
            {
                IntPtr larger = Marshal.AllocHGlobal(2 * size);
                Marshal.FreeHGlobal(block.Start);
                block.Start = larger;
                block.Size = 2 * size;
            }
            if (texts.Count > block.Pointers.Length) block.Pointers = new IntPtr[2 * texts.Count];
            for (int i = 0, at = 0; i < texts.Count; at += Size(texts[i++]))
            {
                block.Pointers[i] = texts[i] == null ? IntPtr.Zero : block.Start + at;
                if (texts[i] != null) Marshal.Copy(Reused(texts[i]), 0, block.Pointers[i], Size(texts[i]));
            }
            return block.Pointers;
        }

        // Copies the text to `bytes`, and returns its length.
        static int Fetch(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            Marshal.Copy(text, Room(length), 0, length);
            return length;
        }

        internal static string Read(IntPtr text)
        {
            int length = Fetch(text);
            return Encoding.UTF8.GetString(bytes, 0, length);
        }

        // Like Read, but gives the same string for the same bytes.
        internal static string Shared(IntPtr text)
        {
            int length = Fetch(text);
            ulong hash = 0;
            for (int i = 0; i < length; i++) hash = unchecked((hash ^ bytes[i]) * 1099511628211);
            known = known ?? new Dictionary<ulong, KeyValuePair<byte[], string>>();
            bool same = known.TryGetValue(hash, out KeyValuePair<byte[], string> entry) && entry.Key.Length == length;
            for (int i = 0; same && i < length; i++) same = entry.Key[i] == bytes[i];
            if (same) return entry.Value;
            string name = Encoding.UTF8.GetString(bytes, 0, length);
            known[hash] = new KeyValuePair<byte[], string>(Encoding.UTF8.GetBytes(name), name);
            return name;
        }
    }

    static class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        // These builds link the static library into the game itself.
        const string Library = "__Internal";
#else
        const string Library = "ac_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

#if NETCOREAPP3_0_OR_GREATER
        // Godot loads assemblies from memory, so .NET knows of no folder beside them to look in. This event comes after
        // every other way has failed, and unlike SetDllImportResolver it leaves the game free to have a resolver too.
        static Native()
        {
            AssemblyLoadContext context = AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly);
            context.ResolvingUnmanagedDll += FindLibrary;
            // A handler that stayed would keep an editor from unloading the game's code.
            context.Unloading += unloaded => unloaded.ResolvingUnmanagedDll -= FindLibrary;
        }

        static IntPtr FindLibrary(System.Reflection.Assembly asker, string name)
        {
            if (asker != typeof(Native).Assembly || name != Library) return IntPtr.Zero;
            string file = RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? "ac_ffi.dll"
                : RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? "libac_ffi.dylib" : "libac_ffi.so";
            string path = System.IO.Path.Combine(AppContext.BaseDirectory, file);
            return System.IO.File.Exists(path) ? NativeLibrary.Load(path) : IntPtr.Zero;
        }
#endif

        [StructLayout(LayoutKind.Sequential)]
        internal struct Buffer { internal IntPtr data, length; }
        [StructLayout(LayoutKind.Sequential)]
        internal struct Answer { internal IntPtr action; internal AnswerKind kind; internal uint duration, level; }
        [StructLayout(LayoutKind.Sequential)]
        internal struct LiveSettings { internal IntPtr trainer, recording; internal double window; internal IntPtr reach; internal double rate, decay, bound; }

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new AcException(status, NativeText.Read(ac_last_error()));
        }

        internal static byte[] Take(Status status, Buffer buffer)
        {
            Check(status);
            try
            {
                var bytes = new byte[(int)buffer.length];
                Marshal.Copy(buffer.data, bytes, 0, bytes.Length);
                return bytes;
            }
            finally { ac_buffer_free(ref buffer); }
        }

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr ac_last_error();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr ac_last_warnings();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr ac_version();
        [DllImport(Library, CallingConvention = C)] internal static extern void ac_buffer_free(ref Buffer buffer);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_new(IntPtr[] names, IntPtr count, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern void ac_row_free(IntPtr row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_column(Row row, byte[] name, out IntPtr column);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_set_number(Row row, IntPtr column, double value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_set_float(Row row, IntPtr column, float value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_set_numbers(Row row, IntPtr first, double[] values, IntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_set_text(Row row, IntPtr column, byte[] value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_row_set_bool(Row row, IntPtr column, [MarshalAs(UnmanagedType.U1)] bool value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_from_bytes(byte[] bytes, IntPtr length, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_load(byte[] path, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_watch(byte[] path, Row row, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_poll(Knowledge knowledge, [MarshalAs(UnmanagedType.U1)] out bool changed);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_empty(byte[] profile, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern void ac_knowledge_free(IntPtr knowledge);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_save(Knowledge knowledge, byte[] path);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_to_bytes(Knowledge knowledge, out Buffer bytes);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_corrections(Knowledge knowledge, out Buffer text);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_steps(Knowledge knowledge, out IntPtr steps);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_merge(Knowledge first, Knowledge second, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_knowledge_edit(Knowledge knowledge, byte[] edits, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_defaults(out LiveSettings settings);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_new(Knowledge knowledge, Row row, ref LiveSettings settings, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_observe(Live live, Row row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_correct(Live live, Row row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_take_back(Live live, IntPtr place);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_end_take(Live live);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_set_window(Live live, double window);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_freeze(Live live, [MarshalAs(UnmanagedType.U1)] bool frozen);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_reset(Live live);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_reward(Live live, Agent agent, double amount, out IntPtr changed);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_edit(Live live, byte[] edits);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_live_reload(Live live, Knowledge knowledge);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_new(Knowledge knowledge, Row row, ulong seed, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern void ac_agent_free(IntPtr agent);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_decide(Agent agent, Knowledge knowledge, Row row, out Answer answer);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_parameter(Agent agent, byte[] column, out double value);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_report(Agent agent, Knowledge knowledge, Row row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_trace(Agent agent, Knowledge knowledge, Row row, out Buffer text);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_interrupt(Agent agent);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_interrupt_after(Agent agent, uint frames);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_reset(Agent agent);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_set_legal(Agent agent, IntPtr[] actions, IntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_allow_all(Agent agent);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_set_mode(Agent agent, Mode mode);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_set_difficulty(Agent agent, uint reaction, double mistakes);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_clear_difficulty(Agent agent);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_set_character(Agent agent, byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_phase(Agent agent, out Buffer text);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_snapshot(Agent agent, out Buffer bytes);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_agent_restore(Agent agent, byte[] bytes, IntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_learner_new(Knowledge knowledge, Row row, byte[] recording, byte[] trainer, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern void ac_learner_free(IntPtr learner);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_learner_push(Learner learner, Row row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_learner_end_take(Learner learner);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_learner_finish(Learner learner, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_recorder_new(byte[] path, Row row, out IntPtr made);
        [DllImport(Library, CallingConvention = C)] internal static extern void ac_recorder_free(IntPtr recorder);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_recorder_write(Recorder recorder, Row row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_recorder_write_marked(Recorder recorder, Row row, Agent agent);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_recorder_write_correction(Recorder recorder, Row row);
        [DllImport(Library, CallingConvention = C)] internal static extern Status ac_recorder_flush(Recorder recorder);
    }
}
