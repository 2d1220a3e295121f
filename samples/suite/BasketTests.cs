using Xunit;

namespace Suite;

public class BasketTests
{
    public static TheoryData<int> Products => new(Enumerable.Range(0, 300));

    [Theory]
    [MemberData(nameof(Products))]
    public void CostsTheTariffForEachItem(int product)
    {
        for (int quantity = 1; quantity <= 20; quantity++)
        {
            using var basket = new Basket();
            basket.Add(product, quantity);
            Assert.Equal($"{quantity * 250} cents", $"{basket.Cents} cents");
        }
    }
}
