// examples/sequence.rs, through the C# wrapper.
using System;
using System.IO;
using BehaviourCapture;

static class Sequence
{
    static readonly string[] Poses = { "stand", "lean", "punch", "crouch" };
    static readonly string[] Moves = { "jab", "back", "block", "kick" };
    static uint dice = 1;

    static int Roll(int sides)
    {
        dice = unchecked(dice * 1664525 + 1013904223);
        return (int)(dice >> 16) % sides;
    }

    static void Main(string[] arguments)
    {
        var stored = Knowledge.FromBytes(File.ReadAllBytes(arguments[0]));
        var row = new Row("round", "self_x", "opp_x", "opp_pose", "on_ropes", "move");
        var live = new Live(stored, row, new LiveSettings { Window = 200 });
        var agent = new Agent(stored, row, 7);
        for (int turn = 0; turn < 10000; turn++)
        {
            var knowledge = turn < 5000 ? stored : live;
            row.Set(0, new[] { turn / 500, Roll(40), Roll(120) + 0.5 });
            row.Set(3, Poses[Roll(4)]);
            row.Set(4, Roll(8) == 0);
            int happening = Roll(40);
            if (happening == 0) agent.SetLegal(Moves);
            else if (happening == 1) agent.SetMode(Mode.Heaviest);
            else if (happening == 2) agent.Reset();
            else if (happening < 10) agent.AllowAll();
            else if (happening < 20) agent.SetMode(Mode.Draw);
            else if (happening == 20) agent.SetDifficulty(3, 0.25);
            else if (happening < 24) agent.ClearDifficulty();
            if (arguments[1] == "trace") agent.Trace(knowledge, row);
            if (arguments[1] == "snapshot" && turn % 7 == 0)
            {
                byte[] bytes = agent.Snapshot();
                agent.Dispose();
                agent = new Agent(knowledge, row, 99);
                agent.Decide(knowledge, row);
                agent.Restore(bytes);
            }
            Answer answer = agent.Decide(knowledge, row);
            double stick = agent.Parameter("self_x");
            long bits = double.IsNaN(stick) ? 0 : BitConverter.DoubleToInt64Bits(stick);
            if (!double.IsNaN(stick)) row.Set(1, stick);
            Console.Write($"{(int)answer.Kind},{answer.Action},{answer.Duration},{answer.Level},{bits:x}\n");
            row.Set(5, answer.Kind == AnswerKind.Act ? answer.Action.Split('+')[0] : "idle");
            agent.Report(knowledge, row);
            agent.Interrupt();
            if (turn >= 5000)
            {
                live.Reward(agent, Roll(3) - 1);
                row.Set(5, Moves[Roll(4)]);
                live.Observe(row);
            }
            if (turn == 7500) live.Edit("[[edit]]\nban = 'action = hook'");
        }
    }
}
