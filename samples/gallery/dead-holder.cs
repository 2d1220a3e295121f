// Jobs grow old in a queue. Each is given its output just before it is dropped, and until a full
// collection finds the job dead, it keeps that output alive.
// pattern: dead-holder
// field: Payroll.Batch.PayslipJob._document
// allocated: Payroll.Batch.PayslipJob.Render

using System.Text;

namespace Payroll.Batch;

internal sealed class PayslipJob(int employee)
{
    private byte[] _document;

    public void Render()
    {
        string text = $"Payslip of employee {employee}".PadRight(4000, '-');
        _document = Encoding.UTF8.GetBytes(text);
    }

    public int Mail()
    {
        string attachment = Convert.ToBase64String(_document);
#if FIXED
        _document = null;
#endif
        return attachment.Length;
    }
}

internal static class Program
{
    private static void Main()
    {
        var jobs = new Queue<PayslipJob>();
        for (int employee = 0; employee < 42_000; employee++)
        {
            jobs.Enqueue(new PayslipJob(employee));
        }

        long mailed = 0;
        while (jobs.TryDequeue(out var job))
        {
            job.Render();
            mailed += job.Mail();
        }
        Console.WriteLine($"Mailed {mailed} characters.");
    }
}
