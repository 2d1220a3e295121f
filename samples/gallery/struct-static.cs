// A static of a struct type is reset through a copy, so the original keeps its list.
// pattern: growing-collection
// field: Arcade.Replay.Recorder.s_round
// allocated: Arcade.Replay.Program.Main

namespace Arcade.Replay;

internal sealed record Snapshot(int Frame, float[] Positions);

internal struct Round
{
    public int Number;
    public List<Snapshot> Snapshots;

    public void StartNext()
    {
        Number++;
        Snapshots = new List<Snapshot>();
    }
}

internal static class Recorder
{
    private static Round s_round = new() { Snapshots = new List<Snapshot>() };

    public static void Record(Snapshot snapshot) => s_round.Snapshots.Add(snapshot);

    public static void EndRound()
    {
#if FIXED
        ref Round round = ref s_round;
#else
        Round round = s_round;
#endif
        round.StartNext();
    }
}

internal static class Program
{
    private static void Main()
    {
        double distance = 0;
        for (int frame = 0; frame < 30_000; frame++)
        {
            var particles = new float[6000];
            Array.Fill(particles, frame % 60);
            distance += particles[^1];
            Recorder.Record(new Snapshot(frame, particles[..750]));
            if (frame % 30 == 29)
            {
                Recorder.EndRound();
            }
        }
        Console.WriteLine($"Particles moved {distance} units.");
    }
}
