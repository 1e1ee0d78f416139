# %% [markdown]
r"""
# 1. Learning from data

In 1857 the statistician Ernst Engel studied the yearly budgets of Belgian working-class households. **When a household's income is one franc higher, how much more does it spend on food? And how well can we predict the food spending of a household that we have never seen?**

This chapter answers both questions. By its end you will be able to

1. name the three choices behind a learning method, and say why it is judged on unseen data;
2. say why the course begins with probability;
3. calculate with numpy arrays, and type mathematics to have it checked.

Run each cell with **Shift+Enter**, starting with the next one.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

from lib267 import (
    check,
    datasets,
    diagram,
    explore,
    hint,
    practice,
    progress,
    setup,
    show,
    solution,
    yours,
)

setup()

# %% sitting="Three choices"

# %% [markdown]
r"""
## The data

There are 235 households. Before we look at any, we put every third one aside. Those 78 stay **unseen** until the end of the chapter. We learn from the other 157, the **training data**. Such a division is called a *split*.

The data come in numpy **arrays**. An array is like a list, but arithmetic and comparisons act on it entry by entry, with no loop. `np.arange(235)` is the array of row numbers 0 to 234, so `unseen` below is an array of `True` and `False`. Indexing with it keeps the entries that are marked `True`.
"""

# %%
engel = datasets.load("engel")
unseen = np.arange(235) % 3 == 2  # True for every third household
income, food = engel["income"][~unseen], engel["food"][~unseen]  # ~ means "not"

plt.plot(income, food, "o", color="grey")
plt.xlabel("income (francs)")
plt.ylabel("food (francs)")
show("Food spending rises with income, roughly along a line, and its scatter grows.")

# %% [markdown]
r"""
Richer households tend to spend more on food. We want a function that turns the **input** $x$, income, into a prediction $\hat y$ ("y hat") of the **target** $y$, food spending. Such a function is a **model**. **Machine learning** finds a model from examples, by making three choices.
"""

# %% [markdown]
r"""
## First choice: a model class

A **model class** is the set of models that we allow. Ours is the straight lines,

$$
\hat y = w_0 + w_1 x .
$$

The numbers $w_0$ and $w_1$ are **weights**: the **intercept** $w_0$ is the line's height at $x = 0$, and $w_1$ is its **slope**. Each pair of weights picks one line from the class.

With arrays, one expression predicts for every household. An array's **shape** gives its length in each direction, so `(n,)` means $n$ numbers in a single direction.
"""

# %%
a = np.array([1.0, 2.0, 3.0])
print(10 * a + 1)  # every entry at once
print(a * a)  # entry by entry
print(a.shape, a[0], a[-1], a[:2])  # shape, first entry, last, first two

# %% [markdown]
r"""
### Exercise: a line

Replace the `...` below with code that returns the predictions, and run the cell. Then run the `check` cell under it, which tries your function on several inputs.

Try a wrong answer first: return `w1 * x`, and read what the check says. Check as often as you like. For help, run `hint("line")` in a new cell, and again for the next hint. Once you have tried, `solution("line")` shows a worked answer.
"""

# %% exercise="line"

# %% [markdown]
r"""
### Fitting by hand

A prediction minus its target, $r = \hat y - y$, is a **residual**, or error. It is positive when we predict too much.

The next cell is an **explorer**: move its sliders, and the figure follows. The grey points are households, the blue line is your model, and the orange vertical segments are the residuals. The number underneath, the RMSE, measures their typical size; the next section defines it. Make it as small as you can. Once your `line` passes, the explorer runs on your code.

**Predict, then try.** Guess first, and then click a question to see its answer.

<details><summary>1. Will the best slope be above or below 1?</summary>

Below. With a slope of 1, every extra franc would be spent on food.

</details>
<details><summary>2. Can some line bring the RMSE down to zero?</summary>

No. Households with almost the same income spend different amounts, so no line passes through them all. The best line has an RMSE of 101 francs.

</details>
"""

# %%
explore("fit_by_hand")

# %% [markdown]
r"""
## Second choice: an objective

To compare lines, you needed one number for each. A function that gives each model such a score is an **objective**. In this course, lower is better.

**Worked example.** Let us score the line $\hat y = 1 + 0.5x$ on three points.

| Input $x$ | Target $y$ | Prediction $\hat y$ | Residual $r$ | Square $r^2$ |
|--:|--:|--:|--:|--:|
| $2$ | $3$ | $2$ | $-1$ | $1$ |
| $4$ | $1$ | $3$ | $2$ | $4$ |
| $6$ | $5$ | $4$ | $-1$ | $1$ |

The mean residual is $(-1 + 2 - 1)/3 = 0$, although every prediction is wrong. Positive and negative residuals cancel, so their mean is a poor score. Squares cannot cancel. Their mean is $(1 + 4 + 1)/3 = 2$.
"""

# %%
diagram("squared_residuals")

# %% [markdown]
r"""
On the right, each residual is the side of a square, and our score is the mean area. A residual that is twice as long has four times the area, so large residuals count most.

This objective is the **mean squared error** (MSE). For $n$ points, where point $i$ has the prediction $\hat y_i$ and the target $y_i$,

$$
\text{MSE} = \frac{1}{n} \sum_{i=1}^{n} (\hat y_i - y_i)^2 .
$$

The symbol $\sum$ means "add, for $i$ from 1 to $n$". For spending, the MSE is in francs squared. Its square root, the **RMSE** (root mean squared error), is in francs.

**Your turn.** Score the line $\hat y = 1 + x$ on the same points. Its predictions are $(3, 5, 7)$, so its first residual is $3 - 3 = 0$. Which line is better?

<details><summary>The remaining steps</summary>

The residuals are $(0, 4, 2)$, and the MSE is $(0 + 16 + 4)/3 \approx 6.67$. The first line is better.

</details>
<p></p>

Work the next question on paper, and type in the result.
"""

# %% question="error_by_hand"

# %% [markdown]
r"""
### Exercise: the mean squared error

Now write the MSE as a function. In Python, `** 2` squares, and `np.mean` averages an array.
"""

# %% exercise="mean_squared_error"

# %% [markdown]
r"""
## Third choice: an optimiser

An **optimiser** searches the model class for the model with the lowest objective. The simplest is **grid search**: try a list of candidates, and keep the best.

### Exercise: search for the slope

Hold the intercept `w0` fixed, work out the MSE of the line with each slope in `slopes`, and return the slope whose MSE is least. `np.argmin(values)` gives the *position* of the smallest value. You may always call functions that you have already written.
"""

# %% exercise="best_slope"

# %% [markdown]
r"""
Let us search with the intercept at 70 francs, close to the best one in the explorer. In the next cell, `yours("best_slope")` is your function if it passes. Until then it is the library's, so an unfinished exercise never blocks the rest of a chapter.
"""

# %%
slopes = np.linspace(0, 1, 101)  # 0, 0.01, ..., 1
slope = yours("best_slope")(income, food, 70, slopes)
scores = [np.mean((70 + w1 * income - food) ** 2) for w1 in slopes]

plt.plot(slopes, np.sqrt(scores))
plt.axvline(slope, color="black", linestyle="--", label=f"best slope: {slope:.2f}")
plt.xlabel("slope $w_1$")
plt.ylabel("RMSE (francs)")
plt.legend()
show("The RMSE falls and then rises as the slope grows. It is lowest at a slope of 0.57.")

# %% [markdown]
r"""
The RMSE, and so also the MSE, is lowest at a slope of 0.57. Grid search works for one weight, but 100 values for each of ten weights would make $10^{20}$ candidates. Chapters 4 and 6 build much faster optimisers.

Here is the whole method. The numbered boxes are our three choices.
"""

# %%
diagram("three_choices")

# %% question="which_ingredient"

# %% [markdown]
r"""
## Recap

- A **model class** says which models are allowed. Ours was straight lines.
- An **objective** scores each model on the training data. Ours was the MSE, the mean of the squared **residuals**.
- An **optimiser** searches for the model with the best score. Ours was grid search.

A recap ends a sitting, and is a good place to save and stop. On another day, start JupyterLab as you did today, and follow the note below.
"""

# %% sitting="From a search to a formula"

# %% [markdown]
r"""
## Writing mathematics

Grid search found one slope for one data set. Calculus can find a formula for every data set. We begin with a simpler model, which predicts the same number $w$ for every household. Call its MSE $c(w)$.

**Worked example.** Two households spend 1 and 5 (in hundreds of francs). Their residuals are $w - 1$ and $w - 5$, so

$$
\begin{aligned}
c(w) &= \frac{(w - 1)^2 + (w - 5)^2}{2} && \text{the mean of the squares} \\
&= \frac{w^2 - 2w + 1 + w^2 - 10w + 25}{2} && \text{multiply out each square} \\
&= w^2 - 6w + 13 && \text{collect terms, and divide}
\end{aligned}
$$

In a **derivation** you type such working between the quotes, one step on each line, and `check` marks every line. Type `^` for a power, start a line with `=` to continue the line above, and put any words after a `#`. Here is the same example, with a mistake:

| You type | Mark | Meaning |
|---|---|---|
| `c(w) = ((w - 1)^2 + (w - 5)^2)/2` | ✔ | This line is true. |
| `= (w^2 + 1 + w^2 + 25)/2` | ✘ | This is the first false line. |
| `= w^2 + 13` | ↳ | This follows correctly from the false line. |

You may also see **?** on a line that could not be read, and a dot on one that was not judged.

You pass when no line is wrong and the result has the form that was asked for. `hint` and `solution` work here too.
"""

# %% exercise="two_bills"

# %% [markdown]
r"""
### Sums

**Refresher: sums.** The sum $\sum_{i=1}^n y_i$, or $\sum_i y_i$ for short, is $y_1 + y_2 + \dots + y_n$. The mean is $\bar y = \frac1n \sum_i y_i$ ("y bar"), so $\sum_i y_i = n \bar y$. We need three rules, in which $a$ does not depend on $i$.

- A sum can be split: $\sum_i (x_i + y_i) = \sum_i x_i + \sum_i y_i$.
- A constant factor moves outside: $\sum_i ay_i = a \sum_i y_i$.
- A constant term is added $n$ times: $\sum_i a = na$.

A square cannot move outside: $1^2 + 5^2 = 26$, but $(1 + 5)^2 = 36$.

**Worked example.** Every household triples its spending, and then spends 5 francs more. What is the new mean?

$$
\begin{aligned}
\frac1n \sum_i (3 y_i + 5) &= \frac1n \Big( \sum_i 3 y_i + \sum_i 5 \Big) && \text{split the sum} \\
&= \frac1n \Big( 3 \sum_i y_i + 5n \Big) && \text{the other two rules} \\
&= 3 \bar y + 5 && \text{divide each term by } n
\end{aligned}
$$

Type $y_i$ as `y_i`, $\bar y$ as `ybar`, and $\sum_i$ as `sum_i`. A typed sum ends at the next `+` or `-` outside brackets, so put brackets round a longer term: `(1/n) sum_i (3 y_i + 5)`.
"""

# %% exercise="constant_error"

# %% [markdown]
r"""
### Derivatives

**Refresher: derivatives.** The **derivative** $\frac{dc}{dw}$ is the slope of the graph of $c$ at $w$. It is negative where the graph falls, and positive where it rises. We need three rules, in which $a$ and $b$ are constants.

- To differentiate a sum, differentiate each term.
- The derivative of $b$ is 0, that of $aw$ is $a$, and that of $aw^2$ is $2aw$.
- The derivative of $(aw+b)^2$ is $2(aw+b) \cdot a$. This is the chain rule: differentiate the square, and multiply by the derivative of what is inside.

At the lowest point of a smooth curve, the derivative is zero, unless that point is an end of the curve. Our weights can be any number, so there are no ends. To find the best weight, we **set the derivative to zero, and solve**.

**Worked example.** For the households that spend 1 and 5, we found $c(w) = w^2 - 6w + 13$.

$$
\begin{aligned}
\frac{dc}{dw} &= 2w - 6 && \text{differentiate each term} \\
2w - 6 &= 0 && \text{set the derivative to zero} \\
w &= 3 && \text{solve for } w
\end{aligned}
$$

The least MSE is $c(3) = 4$.
"""

# %%
diagram("zero_derivative")

# %% [markdown]
r"""
The slope of each orange line is the derivative at its black point. The curve falls before 3 and rises after it, so this is a minimum. A zero derivative can also mean a maximum; chapter 4 shows how to tell.

Type a derivative as `dc/dw`, or put `d/dw` before a bracket: `d/dw (w^2) = 2w`. When you solve for an unknown, an equation gets a ✔ if it is true at the solution. In the example, `2w - 6 = 0` is true at $w = 3$.
"""

# %% exercise="best_single_prediction"

# %% [markdown]
r"""
### Correcting an argument (optional)

An optional section is extra practice, or goes beyond the core. You can return to it later.

Some derivations start with somebody else's working in the cell, and you edit it.
"""

# %% exercise="best_intercept"

# %% [markdown]
r"""
### The best slope

**Worked example.** Take the three points $(2, 3)$, $(4, 1)$ and $(6, 5)$ again, and the line $\hat y = 1 + w_1 x$. The first residual is $1 + 2w_1 - 3 = 2w_1 - 2$. The others are $4w_1$ and $6w_1 - 4$.

$$
\begin{aligned}
c(w_1) &= \tfrac13 \big[ (2w_1 - 2)^2 + (4w_1)^2 + (6w_1 - 4)^2 \big] && \text{the MSE} \\
\frac{dc}{dw_1} &= \tfrac23 \big[ (2w_1 - 2) \cdot 2 + 4w_1 \cdot 4 + (6w_1 - 4) \cdot 6 \big] && \text{chain rule} \\
&= \tfrac23 (56 w_1 - 28) && \text{collect terms}
\end{aligned}
$$

The factors 2, 4 and 6 are the derivatives of the three residuals. The result is zero at $w_1 = 0.5$, the slope that we scored first.

**Your turn.** Find the best slope when the intercept is 2. The residuals are then $2w_1 - 1$, $4w_1 + 1$ and $6w_1 - 3$.

<details><summary>The remaining steps</summary>

$$
\begin{aligned}
\frac{dc}{dw_1} &= \tfrac23 \big[ (2w_1 - 1) \cdot 2 + (4w_1 + 1) \cdot 4 + (6w_1 - 3) \cdot 6 \big] && \text{chain rule} \\
&= \tfrac23 (56 w_1 - 16) && \text{collect terms}
\end{aligned}
$$

This is zero at $w_1 = 2/7$.

</details>
<p></p>

Now take the same steps for $n$ points, typing $w_1$ as `w_1`. To name something long, write `let A = sum_i x_i^2`. A `/` divides by the next factor only, so put brackets round a whole denominator: $\frac{a + b}{2n}$ is `(a + b)/(2n)`.
"""

# %% exercise="exact_slope"

# %% [markdown]
r"""
With Engel's training data and $w_0 = 70$, your formula gives the slope of 0.57 with no search at all. Chapter 8 finds both weights together.

### The notation in one place

The last three rows are for later chapters. You may also type as in numpy or LaTeX.

| For | Type |
|---|---|
| $2ab$, $\frac{a}{2n}$, $x^{n - 1}$ | `2 a b` or `2*a*b`, `a/(2n)`, `x^(n-1)` |
| $\sqrt x$, $e^{-x}$, $\ln x$, $\lvert x \rvert$ | `sqrt(x)`, `exp(-x)`, `ln(x)`, `abs(x)` |
| $\sigma$, $x_i$, $\bar x$, $\hat y$ | `sigma`, `x_i`, `xbar`, `yhat` |
| $\sum_i x_i$, $\prod_i x_i$ | `sum_i x_i`, `prod_i x_i` |
| $\frac{dc}{dw}$, $c''(w)$ | `dc/dw` or `c'(w)`, `c''(w)` |
| a name of your own, a remark | `let r_i = w - y_i`, `# any words` |
| $E[X]$, $\operatorname{Var}[X]$, $\int_0^b x \, dx$ | `E[X]`, `Var[X]`, `int_0^b x dx` |
| $X^\top y$, $A^{-1}$, $\lVert w \rVert$, $\nabla c$ | `X^T y`, `A^-1`, `norm(w)`, `grad c` |
| equal up to an added constant, or up to a factor | `+ const`, `propto` |
"""

# %% [markdown]
r"""
## Recap

- In a derivation, type one step on each line.
- To find the best weight, set the derivative of the objective to zero, and solve.
- The single prediction with the least MSE is the mean, $\bar y$.
- For a fixed intercept, the best slope is $w_1 = \sum_i x_i (y_i - w_0) \big/ \sum_i x_i^2$, unless every $x_i$ is 0.

To look up a term or a formula, open the **glossary** or the **formula sheet**. `lib267 start` puts both in the folder `reference`, beside `notebooks`.
"""

# %% sitting="How far to trust a line"

# %% [markdown]
r"""
## Tables of data

This sitting tests our line. First, here is some numpy that later chapters need.

So far each household has had one input, its income. It could have several, such as its income and its size. Then the data come as a table `X` of shape `(n, d)`: **one row for each point**, and one column for each of the $d$ inputs.

- An **axis** is one direction of an array, and axes are counted from 0. `sum` and `mean` take an `axis`, and **the axis that you name disappears** from the shape. So `axis=0` removes the `n` and leaves `(d,)`, one result for each column, and `axis=1` leaves `(n,)`, one for each row.
- Arithmetic between shapes `(n, d)` and `(d,)` applies the short array to every row. This is called **broadcasting**.

Here are both ideas, drawn and in code.
"""

# %%
diagram("axes_and_broadcasting")

# %%
table = np.array([[1.0, 10.0], [2.0, 20.0], [6.0, 60.0]])
print(table.shape, table[:, 1])  # : means every row, so this is column 1, counting from 0
print(table.sum(axis=0), table.sum(axis=1))
print(table * np.array([1, -1]))  # broadcasting: * multiplies entry by entry
print(table @ np.array([1, -1]))  # matrix product: the same, then add along each row

# %% [markdown]
r"""
### Exercise: centre a table

Subtract from each column its own mean, so that every column of the result averages zero.

In every exercise, **a function must not modify its inputs**. `X -= something` would overwrite the caller's table, whereas `X - something` makes a new one.

It must also **not go wrong silently on whole numbers or tiny ones**. An array of integers drops the fraction of whatever you store in it, and so does its copy: `X.astype(float)` makes a copy that keeps fractions. And data can be as small as $10^{-7}$, so do not round, or add a small number to be safe, unless the exercise says so.
"""

# %% exercise="center_columns"

# %% [markdown]
r"""
## Why probability?

Take the statement "this household, which earns 1,000 francs, spends within 100 francs of our prediction". It is true or false, but we do not know which. We can say how strongly we believe it, from 0 (surely false) to 1 (surely true). Such a degree of belief is a **probability**. Logic has rules for true and false, and probability extends them to the values between. We are uncertain for two separate reasons.

The first is **noise**. Households differ in ways that income does not record, such as their size and their tastes. So even the best line has residuals.

The second is **limited data**. A survey of other households would have given another line. We can imitate such a survey by drawing at random from the households that we have.

Random numbers come from a **generator**, which starts from a number called its **seed**. Our functions take the generator as an argument, so that runs can be repeated.
"""

# %%
rng = np.random.default_rng(0)  # the same seed gives the same "random" numbers
print(rng.integers(1, 7, size=10))  # ten dice: from 1 up to, but not including, 7
print(rng.normal(size=3))  # three draws from a bell curve
print(np.array([10, 20, 30])[[2, 2, 0]])  # a list of positions picks those entries

# %% [markdown]
r"""
Draws are *independent* when none affects another. Their probabilities then multiply, as chapter 2 explains.

**Worked example.** Draw twice, independently, from four equally likely households. Each draw avoids the richest with probability $\frac34$, so both avoid it with probability $\frac34 \times \frac34 = \frac{9}{16}$. Otherwise we draw it at least once, and that has the remaining probability, $1 - \frac{9}{16} = \frac{7}{16}$.

### Exercise: a random survey

Return `size` row numbers, each drawn independently and with equal probability from the `n` rows of a table. A row may be drawn more than once. Any correct use of `rng` passes.
"""

# %% exercise="draw_rows"

# %% [markdown]
r"""
### How many draws? (optional)
"""

# %% exercise="draws_to_meet"

# %% [markdown]
r"""
### Other surveys

The next explorer draws 20 random surveys from the training data, and fits the best line to each. The grey points are all the training households, and each blue line comes from one survey. The slider sets the size of a survey, and **New sample** draws 20 others.

**Predict, then try.**

<details><summary>1. With five households in a survey, at which incomes will the lines disagree most?</summary>

At high incomes. Few households are that rich, so most surveys have no point there to keep the line in place.

</details>
<details><summary>2. As the surveys grow, will the residuals of the grey points keep shrinking?</summary>

No. They shrink only at first, while the lines are poor. The lines move closer to one another, but the scatter of the households around them stays.

</details>
"""

# %%
explore("other_surveys")

# %% question="more_households"

# %% [markdown]
r"""
## Lab: the households that we put aside

We chose our line *because* it fits the training data, so it tends to look too good there. A fair test uses data that played no part in the choice. We also need a **baseline**: a very simple model that our line should beat. Here the baseline ignores income, and always predicts the mean food spending of the training data.
"""

# %%
new_income, new_food = engel["income"][unseen], engel["food"][unseen]
training_residuals = 70 + slope * income - food
new_residuals = 70 + slope * new_income - new_food
baseline_residuals = food.mean() - new_food

print(f"RMSE of the line, training data:   {np.sqrt(np.mean(training_residuals**2)):.0f}")
print(f"RMSE of the line, unseen data:     {np.sqrt(np.mean(new_residuals**2)):.0f}")
print(f"RMSE of the baseline, unseen data: {np.sqrt(np.mean(baseline_residuals**2)):.0f}")

# %% [markdown]
r"""
On the unseen households the RMSE is 156 francs. That beats the baseline's 237, but it is well above the 101 on the training data.

One household, the richest of all, accounts for the whole gap. Its income is far beyond any in the training data, and the line predicts over 1,000 francs too much for it. Without it, the RMSE would be 99. We still report 156, because we may not drop a point for being hard to predict.

### Exercise: from errors to a probability

One large residual can dominate the RMSE, so let us also ask how *often* the line is close. A *share* is a fraction of the whole. Of the residuals $(-120, 30, -60, 250, 90)$, a share of $3/5$ are within 100 of zero.

Return the share of the `errors` whose size is at most `margin`, whatever their sign. A comparison such as `errors > 1` gives an array of `True` and `False`, which count as 1 and 0 in arithmetic.
"""

# %% exercise="share_within"

# %% [markdown]
r"""
The next figure is a **histogram**: each bar counts the values that fall in its interval. Here the values are the residuals of the unseen households.
"""

# %%
share = yours("share_within")(new_residuals, 100)

plt.hist(new_residuals, bins=np.arange(-400, 1150, 50), color="grey")
plt.axvspan(-100, 100, alpha=0.25, label=f"within 100 francs: {share:.0%}")
plt.xlabel("residual: prediction minus target (francs)")
plt.ylabel("unseen households")
plt.legend()
show("Most residuals lie within 100 francs of zero. One is above 1,000.")

# %% [markdown]
r"""
The line is within 100 francs for 68 of the 78 unseen households, a share of 0.87. This estimates the probability that it is so close for a new household.

### How much did the split matter?

Our test is over, so we can look back and try other ways to split the data. The next cell makes 1,000 random splits. For each, it fits the best line to 157 households with `np.polyfit`, and tests it on the other 78.
"""

# %%
split_rng = np.random.default_rng(0)
share_of = yours("share_within")
split_slopes, split_shares = [], []
for _ in range(1000):
    shuffled = split_rng.permutation(235)  # all the row numbers, in a random order
    train, test = shuffled[:157], shuffled[157:]
    w1, w0 = np.polyfit(engel["income"][train], engel["food"][train], 1)  # degree 1: a line
    predicted = w0 + w1 * engel["income"][test]
    split_slopes.append(w1)
    split_shares.append(share_of(predicted - engel["food"][test], 100))

left, right = plt.figure(figsize=(7.6, 3), layout="constrained").subplots(1, 2)
left.hist(split_slopes, bins=25, color="grey")
left.axvline(slope, color="black", linestyle="--")
left.set(xlabel="slope", ylabel="random splits")
right.hist(split_shares, bins=np.arange(44.5, 73) / 78, color="grey")
right.axvline(share, color="black", linestyle="--")
right.set(xlabel="share within 100 francs")
show("Two histograms. Our slope is above most, and our share is above almost all.")

# %% [markdown]
r"""
The dashed lines mark our own results, and both are unusually high.

- **The slope** lies between 0.44 and 0.57 in about nine splits out of ten. It averages 0.46 when the richest household is in the training data, and 0.55 when it is not, as in our split. On all 235 households it is 0.49.
- **The share** averages 0.74, and fewer than one split in a hundred reaches our 0.87. Our unseen households happened to be easy to predict: only two have residuals larger than 200 francs in size.

Over these splits, the line always beats the baseline. The line's RMSE averages about 110 on the training data and 120 on unseen data. That gap is small because we fit only two weights to 157 points; chapter 9 shows models with a far larger one.

Now we can answer both questions. **Among these households, one with a franc more of income spends about half a franc more on food, on average. For a new household like them, such a line is within 100 francs with a probability of about three quarters.** That is an average over all incomes. The scatter grows with income, so the probability is higher for a poor household, and lower for a rich one.

Our one split said 0.57 and 0.87, which shows the effect of limited data. Chapter 3 measures the uncertainty of such estimates. Taking every third row is also risky, because the order of the rows may have a pattern. Chapter 9 splits at random.

## Summary

- To learn from data, choose a **model class**, an **objective** and an **optimiser**.
- Judge the result on **unseen data**, against a **baseline**. One small test can be lucky or unlucky.
- **Noise** and **limited data** make predictions uncertain, and probability measures by how much. More data makes us more certain of the best model, but does not reduce the noise.

| Symbol | Meaning |
|---|---|
| $x$, $y$, $\hat y$ | input, target, prediction |
| $r$, $\bar y$ | residual, mean of the targets |
| $n$, $d$ | numbers of training points and of inputs |
| $w_0$, $w_1$ | weights: intercept and slope |
| $c(w)$ | objective |
| MSE, RMSE | mean squared error, and its square root |

## The road ahead

| Chapters | The question | What you will build |
|---|---|---|
| 2, 3 | How do we describe uncertainty, and how much data is enough? | distributions, confidence intervals |
| 4, 6 | How do we find the best weights? | gradient descent, and its stochastic form |
| 5, 7 | Where do objectives come from, and what should we predict? | maximum likelihood, Bayesian estimates, decisions |
| 8, 11 | How do we predict a number, or a category? | linear and logistic regression |
| 9, 10 | Will it work on new data? | validation, significance tests, regularisation |
| 12, 13 | How sure is the model, and what lies beyond lines? | Bayesian regression, networks, Gaussian processes |

`practice()` sets ungraded problems from the chapters so far, and shows their working. Two more commands run in JupyterLab's terminal (**File > New > Terminal**):

- `pytest --nbval` grades the whole course.
- `lib267 exam --chapters 1-3` writes a mock exam, with worked answers, in the folder `exams`.

## Further reading

All three are free online.

- James, Witten, Hastie, Tibshirani and Taylor, *An Introduction to Statistical Learning with Applications in Python*, chapter 2, "Statistical Learning": more kinds of learning problem, and training error against test error.
- VanderPlas, *Python Data Science Handbook*, "Introduction to NumPy": arrays, axes and broadcasting, with many examples.
- Deisenroth, Faisal and Ong, *Mathematics for Machine Learning*, chapter 8, "When Models Meet Data": the same choices in more formal language.

For more problems with fresh numbers, run `practice()` in a new cell. **Save the notebook**, then run `progress()` for this chapter's grade.
"""

# %%
progress()
