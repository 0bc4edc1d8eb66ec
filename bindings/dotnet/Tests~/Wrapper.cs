// The calls of the C# wrapper that the sequence does not make. Arguments: a profile and an empty folder.
using System;
using System.IO;
using System.Linq;
using BehaviourCapture;

static class Wrapper
{
    const string Kick = "蹴り";

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

    static void Fails(Status status, string words, Action call)
    {
        try { call(); }
        catch (AcException error) when (error.Status == status && error.Message.Contains(words)) { return; }
        throw new Exception("expected an error about " + words);
    }

    static void AwaitSave(Knowledge watched)
    {
        for (int looks = 0; !watched.Poll(); looks++)
        {
            Expect(looks < 6000, "the save to be picked up");
            System.Threading.Thread.Sleep(10);
        }
    }

    static void Play(Agent agent, Knowledge knowledge, Row row, string[] legal, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            agent.SetLegal(legal);
            row.Set(1, 2.5f);
            row.Set(5, agent.Decide(knowledge, row).Action);
            Expect(double.IsNaN(agent.Parameter("self_x")), "no parameter");
            agent.Report(knowledge, row);
        }
    }

    static void CheckNumbers(string log)
    {
        var empty = Knowledge.Empty(@"recording = { action = 'move', rows = 'decisions' }
            attribute = [{ name = 'x', cuts = [0.7] }]
            confidence = [{ abstraction = 0 }]");
        var row = new Row("x", "move", "int", "uint", "long", "ulong", "double");
        var learner = new Learner(empty, row, "numbers");
        foreach (double x in new[] { 0.6, 0.8 })
        {
            row.Set(0, x);
            row.Set(1, x < 0.7 ? "below" : "above");
            learner.Push(row);
        }
        var knowledge = learner.Finish();
        row.Set(0, 0.7f);
        Expect(new Agent(knowledge, row, 1).Decide(knowledge, row).Action == "above", "0.7f to reach a cut at 0.7");

        row.Set(2, 123456789);
        row.Set(3, 123456789U);
        row.Set(4, -123456789012L);
        row.Set(5, 123456789012UL);
        row.Set(6, 0.1234567890123);
        using (var recorder = new Recorder(log, row)) recorder.Write(row);
        string line = "0.7,above,123456789,123456789,-123456789012,123456789012,0.1234567890123";
        Expect(File.ReadAllLines(log)[1] == line, "each number as it was written");
    }

    static void Main(string[] arguments)
    {
        string log = Path.Combine(arguments[1], "übung.csv"), file = Path.Combine(arguments[1], "übung.ac");
        var empty = Knowledge.Empty(File.ReadAllText(arguments[0]));
        var row = new Row("round", "self_x", "opp_x", "opp_pose", "on_ropes", "move");
        int move = row.Column("Move");
        var learner = new Learner(empty, row, "übung", "Zoë");
        var live = new Live(empty, row, new LiveSettings { Trainer = "Zoë", Recording = "übung", Reach = 1 });
        using (var recorder = new Recorder(log, row))
        {
            foreach (string action in new[] { Kick, Kick, "back" })
            {
                row.Set(1, 2.5);
                row.Set(move, action);
                learner.Push(row);
                live.Observe(row);
                recorder.Write(row);
            }
            recorder.Flush();
            Expect(File.ReadAllLines(log)[1] == ",2.5,,,," + Kick, "the row in the recording");
        }
        learner.EndTake();
        live.EndTake();
        var learned = learner.Finish();
        live.Save(file);
        Expect(Knowledge.Load(file).ToBytes().SequenceEqual(learned.ToBytes()), "live and later learning to agree");
        Expect(learned.Merged(empty).Steps == 2, "two steps");
        Expect(learned.Edited("[[edit]]\nremove = 'action = bach'").Steps == 2, "nothing removed");
        Expect(Knowledge.LastWarnings.Contains("selects nothing"), "a warning");

        var agent = new Agent(live, row, 1);
        var legal = new[] { Kick };
        agent.SetLegal(legal);
        Expect(agent.Trace(live, row).StartsWith(Kick + " for 2 frames"), "the answer in the trace");
        Expect(agent.Decide(live, row).Action == Kick, "the one legal action");
        row.Set(move, Kick);
        agent.Report(live, row);
        using (var recorder = new Recorder(log + ".agent", row)) recorder.WriteMarked(row, agent);
        Expect(File.ReadAllText(log + ".agent").Contains("ac_choice"), "marks");
        agent.InterruptAfter(1);
        Expect(live.Reward(agent, 1) == 1, "one step rewarded");

        // The runtime allocates when it first binds a native call.
        Play(agent, live, row, legal, 1);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Play(agent, live, row, legal, 1000);
        Expect(GC.GetAllocatedBytesForCurrentThread() == before, "no garbage from deciding");

        row.Set(move, "block");
        live.Correct(row);
        live.EndTake();
        agent.AllowAll();
        Expect(agent.Decide(live, row).Action == "block" && live.Corrections().Length == 1, "the correction");
        live.TakeBack(0);
        Expect(agent.Decide(live, row).Action != "block" && live.Corrections().Length == 0, "no correction");
        using (var recorder = new Recorder(log + ".shown", row)) recorder.WriteCorrection(row);
        Expect(File.ReadAllLines(log + ".shown")[1].EndsWith(",1"), "a taught row");

        live.Reset();
        live.Freeze(true);
        live.Observe(row);
        live.EndTake();
        live.SetWindow(0);
        Expect(live.Steps == 0, "no steps after a reset");
        live.Reload(learned);
        Expect(live.Steps == 2 && Knowledge.LibraryVersion.Contains("."), "the reloaded steps");

        using (var watched = Knowledge.Watch(file, row))
        {
            Expect(!watched.Poll() && watched.Steps == 2, "nothing new before a save");
            File.WriteAllText(file, "ACTGRAPH, then damage");
            Fails(Status.Knowledge, "übung.ac", () => AwaitSave(watched));
            Expect(watched.Steps == 2, "the old knowledge after a bad save");
            empty.Save(file);
            AwaitSave(watched);
            Expect(watched.Steps == 0, "the knowledge that was saved");
        }

        CheckNumbers(Path.Combine(arguments[1], "numbers.csv"));

        agent.SetCharacter("boss");
        row.Set(4, false);
        agent.Decide(live, row);
        Expect(agent.Phase == "in the open", "the character's phase");
        agent.SetCharacter(null);
        Expect(agent.Phase == "", "no phase without a character");
        Fails(Status.Argument, "`boss`", () => agent.SetCharacter("bos"));
        Fails(Status.Argument, "reaction", () => agent.SetDifficulty(-1, 0));
        Fails(Status.Argument, "no column 6", () => row.Set(6, 1.0));
        Fails(Status.Argument, "no column", () => row.Set(-1, true));
        Fails(Status.Argument, "is null", () => agent.SetLegal(new string[] { null }));
        Fails(Status.Argument, "zero", () => row.Set(0, "a\0b"));
        Fails(Status.Knowledge, "truncated", () => Knowledge.FromBytes(new byte[0]));
        Fails(Status.Io, "übung", () => new Recorder(log, row));
        agent.Dispose();
        try { agent.Reset(); }
        catch (ObjectDisposedException) { return; }
        throw new Exception("expected a disposed agent to be refused");
    }
}
